// The machines that are live at a moment: filtered, sorted and paged.
#include <map>

#include "model/names.hpp"
#include "server/query/queries.hpp"
#include "server/query/resolve.hpp"
#include "server/query/search.hpp"

namespace statescope::query {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Sorts as the name should, byte by byte: letters lose their case, and a number gains its length in front.
void append_sort_key(std::string_view name, std::string& key) {
  for (std::size_t i = 0; i < name.size();) {
    if (!is_digit(name[i])) {
      key += name[i] >= 'A' && name[i] <= 'Z' ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
      ++i;
      continue;
    }
    while (i < name.size() && name[i] == '0') ++i;
    const std::size_t first = i;
    while (i < name.size() && is_digit(name[i])) ++i;
    key += '0';
    key += static_cast<char>(std::min<std::size_t>(i - first, 255));
    key += name.substr(first, i - first);
  }
}

struct Listed {
  ChartId chart{};
  Slot slot = 0;
  // What the order compares first, then the name's key, then the id.
  std::int64_t rank = 0;
  std::uint32_t key_offset = 0;
  std::uint32_t key_size = 0;
  MachineId id{};
};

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

// Where each state's path comes among its chart's. No state comes last.
std::vector<std::int64_t> path_ranks(const model::ChartDef& chart) {
  std::multimap<std::string, std::uint32_t> by_key;
  for (std::uint32_t id = 1; id <= chart.paths.size(); ++id) {
    std::string key;
    append_sort_key(chart.path(StateId{id}), key);
    by_key.emplace(std::move(key), id);
  }
  std::vector<std::int64_t> ranks(chart.paths.size() + 1, std::ssize(by_key));
  std::int64_t next = 0;
  for (const auto& [key, id] : by_key) ranks[id] = next++;
  return ranks;
}

// Sorts only as much as the page needs.
std::span<const Listed> sorted_page(const model::Catalog& catalog, const model::Machines& states,
                                    const pb::MachinesRequest& request, std::size_t limit,
                                    std::vector<Listed>& all) {
  std::string keys;
  std::map<ChartId, std::vector<std::int64_t>> ranks;
  for (Listed& listed : all) {
    const model::Machines::Cell& cell = states.cells()[listed.slot];
    if (request.order() == pb::MachinesRequest::ORDER_ID) continue;
    if (request.order() == pb::MachinesRequest::ORDER_STATE) {
      auto& of_chart = ranks[cell.chart];
      if (of_chart.empty()) of_chart = path_ranks(catalog.chart(cell.chart));
      listed.rank = of_chart[raw(cell.leaf)];
    } else if (request.order() == pb::MachinesRequest::ORDER_TIME_IN_STATE) {
      listed.rank = (raw(cell.leaf) == 0 ? Micros::max() : cell.since).count();
    }
    listed.key_offset = keys.size();
    append_sort_key(states.facts(listed.slot).name, keys);
    listed.key_size = keys.size() - listed.key_offset;
  }
  const auto key = [&](const Listed& listed) {
    return std::string_view(keys.data() + listed.key_offset, listed.key_size);
  };
  const auto rises = [&](const Listed& a, const Listed& b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    const int names = key(a).compare(key(b));
    return names != 0 ? names < 0 : a.id < b.id;
  };
  const auto before = [&, descending = request.descending()](const Listed& a, const Listed& b) {
    if (a.chart != b.chart) return a.chart < b.chart;
    return descending ? rises(b, a) : rises(a, b);
  };
  const auto first = all.begin() + std::min<std::size_t>(request.offset(), all.size());
  const auto last = first + std::min<std::size_t>(limit, all.end() - first);
  if (!std::is_sorted(all.begin(), all.end(), before)) {
    std::nth_element(all.begin(), last, all.end(), before);
    std::nth_element(all.begin(), first, last, before);
    std::sort(first, last, before);
  }
  return {first, last};
}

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
  const model::Machines states = reader.states_before(place.position);

  std::vector<Listed> all;
  all.reserve(states.live_count());
  std::vector<std::uint32_t> by_chart(reader.catalog.chart_count() + 1);
  for (Slot slot = 1; slot < states.slot_count(); ++slot) {
    if (slot % 4096 == 0) reader.check_stop();
    if (!filter.passes(states, slot, !place.gap)) continue;
    all.push_back({.chart = states.cells()[slot].chart, .slot = slot, .id = states.facts(slot).id});
    ++by_chart[raw(all.back().chart)];
  }
  // A lone name that the recording has never had is a mistake. A list may be pins from another run.
  if (all.empty() && request.machines_size() == 1 && !request.machines(0).empty() &&
      !model::is_glob(request.machines(0))) {
    static_cast<void>(resolve_machines(reader.view, request.machines(0), reader.view.end(), reader.stop));
  }

  for (const Listed& listed : sorted_page(reader.catalog, states, request, limit, all)) {
    pb::MachineInfo& machine = *reply.add_machines();
    fill_machine(reader.catalog, states, listed.slot, machine);
    if (!place.gap) fill_states(reader.catalog, states, listed.slot, request.values(), machine);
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
