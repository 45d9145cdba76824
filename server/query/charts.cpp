// Charts as they were at a moment, with their traffic and the edges that nobody declared.
#include <map>
#include <tuple>

#include "model/detail.hpp"
#include "server/query/queries.hpp"
#include "server/query/summary.hpp"

namespace statescope::query {
namespace {

class ChartFiller {
 public:
  ChartFiller(const model::Catalog& catalog, ChartId id, Micros time, pb::ChartInfo& out)
      : chart_(catalog.chart(id)),
        out_(out),
        states_(chart_.states.size() + 1),
        edges_(chart_.edges.size() + 1),
        counted_(states_.size()),
        regions_(row_regions(chart_)) {
    out.set_id(raw(id));
    out.set_name(chart_.name);
    for (const std::string& event : chart_.events) out.add_events(event);
    for (std::uint32_t state = 1; state < states_.size(); ++state) {
      const StateDef& def = chart_.state(StateId{state});
      if (def.added <= time && exists(def.parent)) add_state(StateId{state}, def);
    }
    for (std::uint32_t edge = 1; edge < edges_.size(); ++edge) {
      const EdgeDef& def = chart_.edge(EdgeId{edge});
      if (exists(def.from) && std::ranges::all_of(def.to, [&](StateId to) { return exists(to); }))
        add_edge(edge, def);
    }
  }

  void add_value(ValueId id, const ValueDef& def, const model::Facts& game) {
    pb::ValueDef& value = *out_.add_values();
    value.set_id(raw(id));
    value.set_chart(raw(def.chart));
    value.set_name(def.name);
    value.set_type(static_cast<pb::ValueType>(def.type));
    value.set_tunable(def.tunable);
    if (def.min) value.set_min(*def.min);
    if (def.max) value.set_max(*def.max);
    for (const std::string& choice : def.choices) value.add_choices(choice);
    value.set_edge(raw(def.edge));

    pb::ChartInfo::Edge* const timer = edges_[raw(def.edge)];
    if (timer == nullptr) return;
    timer->set_timer(def.name);
    const auto tuned = std::ranges::find(game.values, id, &model::Reading::id);
    if (tuned == game.values.end()) return;
    if (const auto seconds = model::as_number(model::read_value(tuned->value))) timer->set_after(*seconds);
  }

  void add_traffic(const Step& step, std::uint64_t count) {
    if (step.kind != Kind::transition && step.kind != Kind::handled) return;
    if (step.joined && !is_own_edge(step)) return;
    pb::ChartInfo::Edge* edge = edges_[raw(step.edge)];
    if (raw(step.edge) == 0 && step.kind == Kind::transition && raw(step.from) != 0 && raw(step.to) != 0) {
      edge = &observed(step);
    }
    if (edge != nullptr) edge->set_taken(edge->taken() + count);
  }

  void add_machine(const model::Machines& states, Slot slot) {
    out_.set_machines(out_.machines() + 1);
    add_leaf(states.cells()[slot].leaf, slot);
    if (!states.may_have_more_leaves()) return;
    for (const model::Leaf& leaf : states.facts(slot).more_leaves) add_leaf(leaf.state, slot);
  }

 private:
  [[nodiscard]] bool exists(StateId state) const { return raw(state) == 0 || states_[raw(state)] != nullptr; }

  void add_state(StateId id, const StateDef& def) {
    pb::ChartInfo::State& state = *(states_[raw(id)] = out_.add_states());
    state.set_id(raw(id));
    state.set_parent(raw(def.parent));
    state.set_name(def.name);
    state.set_path(std::string(chart_.path(id)));
    state.set_kind(static_cast<pb::StateKind>(def.kind));
    state.set_initial(def.initial);
  }

  pb::ChartInfo::Edge& add_edge(std::uint32_t id, const EdgeDef& def) {
    pb::ChartInfo::Edge& edge = *out_.add_edges();
    if (id != 0) edges_[id] = &edge;
    edge.set_id(id);
    edge.set_from(raw(def.from));
    for (const StateId to : def.to) edge.add_to(raw(to));
    edge.set_event(std::string(chart_.event(def.event)));
    if (def.after) edge.set_after(to_seconds(*def.after));
    edge.set_guard(def.guard);
    return edge;
  }

  pb::ChartInfo::Edge& observed(const Step& step) {
    pb::ChartInfo::Edge*& edge = observed_[{step.from, step.to, step.event}];
    if (edge == nullptr) edge = &add_edge(0, {.from = step.from, .to = {step.to}, .event = step.event});
    return *edge;
  }

  // A joined record is either an edge that another region took at the same time, or a further leaf of the
  // edge before it. The latter lacks a side, or lies in a later region of a state that the edge crosses.
  [[nodiscard]] bool is_own_edge(const Step& step) const {
    const auto leads = [&](StateId leaf) {
      return raw(leaf) != 0 && chart_.within(step.kept.value_or(StateId{}), regions_[raw(leaf)]);
    };
    return step.kind == Kind::handled || (leads(step.from) && leads(step.to));
  }

  // A machine with several leaves in one state counts once for it.
  void add_leaf(StateId state, Slot slot) {
    for (; raw(state) != 0 && counted_[raw(state)] != slot; state = chart_.state(state).parent) {
      counted_[raw(state)] = slot;
      if (pb::ChartInfo::State* const out = states_[raw(state)]) out->set_machines(out->machines() + 1);
    }
  }

  const model::ChartDef& chart_;
  pb::ChartInfo& out_;
  // By id, and null for what is left out.
  std::vector<pb::ChartInfo::State*> states_;
  std::vector<pb::ChartInfo::Edge*> edges_;
  std::vector<Slot> counted_;
  std::vector<StateId> regions_;
  std::map<std::tuple<StateId, StateId, EventId>, pb::ChartInfo::Edge*> observed_;
};

}  // namespace

std::vector<StateId> row_regions(const model::ChartDef& chart) {
  std::vector<StateId> regions(chart.states.size() + 1);
  std::vector<bool> has_region(regions.size());
  for (std::uint32_t id = 1; id < regions.size(); ++id) {
    const StateDef& state = chart.state(StateId{id});
    regions[id] = regions[raw(state.parent)];
    const bool history = state.kind == StateKind::shallow_history || state.kind == StateKind::deep_history;
    if (history || raw(state.parent) == 0 || chart.state(state.parent).kind != StateKind::parallel) continue;
    if (has_region[raw(state.parent)]) regions[id] = StateId{id};
    has_region[raw(state.parent)] = true;
  }
  return regions;
}

void charts(const Reader& reader, const pb::ChartsRequest& request, pb::ChartsReply& reply) {
  const model::Catalog& catalog = reader.catalog;
  const store::Place place = reader.place(request.at());
  const auto held = reader.states_at(place.position);
  const model::Machines& states = *held;
  // A definition can arrive ahead of the records of its time.
  const Micros time = request.at().at_case() == pb::Moment::AT_NOT_SET || place.time >= reader.view.time()
                          ? Micros::max()
                          : place.time;

  std::vector<ChartFiller> fillers;
  fillers.reserve(catalog.chart_count());
  for (std::uint32_t id = 1; id <= catalog.chart_count(); ++id) {
    fillers.emplace_back(catalog, ChartId{id}, time, *reply.add_charts());
  }
  for (std::uint32_t id = 1; id <= catalog.value_count(); ++id) {
    const ValueDef& value = catalog.value(ValueId{id});
    if (raw(value.chart) != 0) fillers[raw(value.chart) - 1].add_value(ValueId{id}, value, states.facts(0));
  }
  const std::vector<std::uint64_t> counts = steps_before(reader, place.position);
  for (std::uint32_t id = 1; id < counts.size(); ++id) {
    const Step& step = catalog.step(StepId{id});
    if (counts[id] != 0 && raw(step.chart) != 0) fillers[raw(step.chart) - 1].add_traffic(step, counts[id]);
  }
  for (Slot slot = 1; slot < states.slot_count() && !place.gap; ++slot) {
    if (states.live(slot)) fillers[raw(states.cells()[slot].chart) - 1].add_machine(states, slot);
  }
}

}  // namespace statescope::query
