// The machines that are live at a moment: filtered, sorted and paged.
#include "model/names.hpp"
#include "server/query/order.hpp"
#include "server/query/queries.hpp"
#include "server/query/resolve.hpp"
#include "server/query/search.hpp"

namespace statescope::query {
namespace {

class Filter {
 public:
  Filter(const model::Catalog& catalog, const pb::MachinesRequest& request)
      : catalog_(catalog), patterns_(request.machines()), charts_(catalog.chart_count() + 1) {
    const std::vector<ChartId> charts = resolve_charts(catalog, request.chart());
    for (const ChartId chart : charts) charts_[raw(chart)] = true;
    if (!request.state().empty()) states_ = resolve_states(catalog, charts, request.state());
  }

  [[nodiscard]] bool passes(const model::Machines& states, Slot slot, bool leaves_known) const {
    const model::Machines::Cell& cell = states.cells()[slot];
    if (!charts_[raw(cell.chart)]) return false;
    if (states_.empty() && patterns_.empty()) return true;
    const model::Facts& facts = states.facts(slot);
    if (!states_.empty()) {
      const StateId wanted = states_[raw(cell.chart)];
      const auto inside = [&](StateId leaf) { return catalog_.chart(cell.chart).within(leaf, wanted); };
      if (!leaves_known || raw(wanted) == 0) return false;
      if (!inside(cell.leaf) && std::ranges::none_of(facts.more_leaves, inside, &model::Leaf::state))
        return false;
    }
    return patterns_.empty() ||
           std::any_of(patterns_.begin(), patterns_.end(), [&](const std::string& pattern) {
             return model::machine_matches(pattern, facts.id, facts.name);
           });
  }

 private:
  const model::Catalog& catalog_;
  const google::protobuf::RepeatedPtrField<std::string>& patterns_;
  std::vector<bool> charts_;
  std::vector<StateId> states_;
};

}  // namespace

void fill_machine(const model::Catalog& catalog, const model::Machines& states, Slot slot,
                  pb::MachineInfo& out) {
  const model::Facts& facts = states.facts(slot);
  const ChartId chart = states.cells()[slot].chart;
  out.set_id(raw(facts.id));
  out.set_name(facts.name);
  out.set_chart(catalog.chart(chart).name);
  out.set_chart_id(raw(chart));
  pb::Supports& supports = *out.mutable_supports();
  supports.set_send(facts.supports.send);
  supports.set_force(facts.supports.force);
  supports.set_pause(facts.supports.pause);
  supports.set_polled(facts.supports.polled);
  out.set_paused(facts.paused);
  out.set_began(to_seconds(facts.began));
}

void fill_states(const model::Catalog& catalog, const model::Machines& states, Slot slot, bool values,
                 pb::MachineInfo& out) {
  const model::ChartDef& chart = catalog.chart(states.cells()[slot].chart);
  for (const model::Leaf& leaf : states.leaves(slot)) {
    pb::MachineInfo::Leaf& state = *out.add_states();
    state.set_id(raw(leaf.state));
    *state.mutable_path() = chart.path(leaf.state);
    state.set_since(to_seconds(leaf.since));
  }
  if (!values) return;
  for (const model::Reading& reading : states.facts(slot).values) {
    pb::NamedValue& value = *out.add_values();
    value.set_name(catalog.value(reading.id).name);
    fill_value(reading.value, *value.mutable_value());
  }
}

void machines(const Reader& reader, const pb::MachinesRequest& request, pb::MachinesReply& reply) {
  const std::uint32_t limit = limited(request.limit(), 1'000, most_rows, "limit");
  expect_at_most(request.machines_size(), 1'024, "the number of machines");
  const Filter filter(reader.catalog, request);
  const store::Place place = reader.place(request.at());
  const auto held = reader.states_at(place.position);
  const model::Machines& states = *held;

  std::vector<Slot> all;
  all.reserve(states.live_count());
  std::vector<std::uint32_t> by_chart(reader.catalog.chart_count() + 1);
  for (Slot slot = 1; slot < states.slot_count(); ++slot) {
    if (slot % 4096 == 0) reader.check_stop();
    if (!filter.passes(states, slot, !place.gap)) continue;
    all.push_back(slot);
    ++by_chart[raw(states.cells()[slot].chart)];
  }
  // A lone name that the recording has never had is a mistake. A list may be pins from another run.
  if (all.empty() && request.machines_size() == 1 && !request.machines(0).empty() &&
      !model::is_glob(request.machines(0))) {
    static_cast<void>(resolve_machines(reader.view, request.machines(0), reader.view.end(), reader.stop));
  }

  for (const Slot slot : page_of(reader.catalog, states, all, request, limit)) {
    pb::MachineInfo& machine = *reply.add_machines();
    fill_machine(reader.catalog, states, slot, machine);
    if (!place.gap) fill_states(reader.catalog, states, slot, request.values(), machine);
  }
  for (std::uint32_t id = 1; id < by_chart.size(); ++id) {
    if (by_chart[id] == 0) continue;
    pb::MachinesReply::Group& group = *reply.add_groups();
    group.set_chart_id(id);
    group.set_chart(reader.catalog.chart(ChartId{id}).name);
    group.set_machines(by_chart[id]);
  }
  reply.set_total(all.size());
  reply.set_time(to_seconds(place.time));
  reply.set_frame(place.frame);
  reply.set_position(place.position);
  if (place.gap) fill_gap(*place.gap, *reply.mutable_gap());
  reply.set_paused(states.facts(0).paused);
}

}  // namespace statescope::query
