#include "model/catalog.hpp"

#include <utility>

#include "model/names.hpp"

namespace statescope::model {
namespace {

void check_name(std::string_view name) {
  if (name.size() > max_text_bytes) throw Malformed("a name is longer than 1,024 bytes");
}

template <class Id>
void check_id(Id id, std::size_t count, const char* what) {
  if (raw(id) > count) throw Malformed(std::string(what) + " " + std::to_string(raw(id)) + " is not defined");
}

template <class Id, class T>
Id push(std::vector<T>& to, T item) {
  to.push_back(std::move(item));
  return Id{static_cast<std::uint32_t>(to.size())};
}

std::string no_such(const char* what, std::string_view wanted, const std::string& chart,
                    const std::vector<std::string>& known) {
  Nearest nearest(wanted);
  for (const auto& name : known) nearest.consider(name);
  return std::string("no ") + what + " \"" + repaired(wanted) + "\" in chart " + chart + nearest.hint();
}

}  // namespace

bool ChartDef::within(StateId inner, StateId outer) const {
  // A parent's id is lower than its child's.
  while (inner > outer) inner = state(inner).parent;
  return inner == outer;
}

StateId ChartDef::above_both(StateId a, StateId b) const {
  if (raw(a) == 0) std::swap(a, b);
  if (raw(a) == 0) return {};
  a = state(a).parent;
  b = raw(b) == 0 ? a : state(b).parent;
  while (a != b) {
    StateId& deeper = a > b ? a : b;
    deeper = state(deeper).parent;
  }
  return a;
}

std::vector<StateId> ChartDef::find_states(std::string_view wanted) const {
  std::vector<StateId> found;
  for (std::uint32_t i = 0; i < paths.size(); ++i) {
    if (!ends_path(paths[i], wanted)) continue;
    if (paths[i].size() == wanted.size()) return {StateId{i + 1}};
    found.push_back(StateId{i + 1});
  }
  return found;
}

EventId ChartDef::find_event(std::string_view wanted) const {
  for (std::uint32_t i = 0; i < events.size(); ++i) {
    if (same_name(events[i], wanted)) return EventId{i + 1};
  }
  return {};
}

std::string ChartDef::no_such_state(std::string_view wanted) const {
  return no_such("state", wanted, name, paths);
}

std::string ChartDef::no_such_event(std::string_view wanted) const {
  return no_such("event", wanted, name, events);
}

ChartDef& Catalog::existing(ChartId id) {
  if (raw(id) == 0) throw Malformed("a definition names no chart");
  check_id(id, chart_count(), "chart");
  return charts_[raw(id)];
}

ChartId Catalog::add_chart(std::string name) {
  check_name(name);
  charts_.push_back({.name = std::move(name)});
  return ChartId{chart_count()};
}

StateId Catalog::add_state(ChartId chart, StateDef state) {
  ChartDef& def = existing(chart);
  check_name(state.name);
  check_id(state.parent, def.states.size(), "state");
  if (state.kind > StateKind::deep_history) throw Malformed("a state is of an unknown kind");
  std::uint32_t depth = 1;
  for (StateId above = state.parent; raw(above) != 0; above = def.state(above).parent) ++depth;
  if (depth > max_depth) throw Malformed("states nest more than 256 deep");
  def.paths.push_back(depth == 1 ? state.name : std::string(def.path(state.parent)) + "/" + state.name);
  return push<StateId>(def.states, std::move(state));
}

EventId Catalog::add_event(ChartId chart, std::string name) {
  check_name(name);
  return push<EventId>(existing(chart).events, std::move(name));
}

EdgeId Catalog::add_edge(ChartId chart, EdgeDef edge) {
  ChartDef& def = existing(chart);
  check_name(edge.guard);
  check_id(edge.from, def.states.size(), "state");
  check_id(edge.event, def.events.size(), "event");
  for (const StateId to : edge.to) {
    if (raw(to) == 0) throw Malformed("an edge leads to state 0");
    check_id(to, def.states.size(), "state");
  }
  return push<EdgeId>(def.edges, std::move(edge));
}

ValueId Catalog::add_value(ValueDef value) {
  check_name(value.name);
  for (const auto& choice : value.choices) check_name(choice);
  check_id(value.edge, existing(value.chart).edges.size(), "edge");
  if (value.type > ValueType::enumeration) throw Malformed("a value is of an unknown type");
  return push<ValueId>(values_, std::move(value));
}

StepId Catalog::add_step(Step step) {
  check_id(step.chart, chart_count(), "chart");
  const ChartDef& def = chart(step.chart);
  for (const StateId id : {step.from, step.to, step.kept.value_or(StateId{})}) {
    check_id(id, def.states.size(), "state");
  }
  check_id(step.event, def.events.size(), "event");
  check_id(step.edge, def.edges.size(), "edge");
  for (const GuardResult& guard : step.guards) {
    if (raw(guard.edge) == 0) throw Malformed("a guard names no edge");
    check_id(guard.edge, def.edges.size(), "edge");
  }
  check_id(step.value, value_count(), "value");
  check_name(step.file);
  if (step.kind == Kind::none || step.kind >= Kind::gap)
    throw Malformed("a step has no kind, or an unknown one");
  if (step.cause > Cause::always || step.reason > Reason::not_paused) {
    throw Malformed("a step has an unknown cause or reason");
  }
  if (step.kind == Kind::value && (raw(step.value) == 0 || value(step.value).chart != step.chart)) {
    throw Malformed("a value step names no value of its chart");
  }
  const bool needs_machine = step.kind <= Kind::rewind;
  if (needs_machine && raw(step.chart) == 0) throw Malformed("a step names no chart");

  if (!step.kept) step.kept = step.kind == Kind::began ? StateId{} : def.above_both(step.from, step.to);
  moves_.push_back({.from = step.from,
                    .to = step.to,
                    .chart = step.chart,
                    .kind = step.kind,
                    .joined = step.joined,
                    .simple = step.kind == Kind::transition && raw(step.from) != 0 && raw(step.to) != 0});
  return push<StepId>(steps_, std::move(step));
}

std::size_t StepHash::operator()(const Step& step) const noexcept {
  std::uint64_t hash = step.file.size();
  const auto mix = [&](std::uint64_t part) { hash = (hash ^ part) * 0x9E3779B97F4A7C15ULL + (hash >> 29U); };
  for (const std::uint32_t part : {raw(step.chart), raw(step.from), raw(step.to), raw(step.event),
                                   raw(step.edge), raw(step.value), step.line}) {
    mix(part);
  }
  mix(raw(step.kind) + 32U * raw(step.reason));
  for (const GuardResult& guard : step.guards) mix(raw(guard.edge));
  return hash;
}

}  // namespace statescope::model
