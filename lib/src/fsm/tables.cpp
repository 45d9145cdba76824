#include "fsm/tables.hpp"

#include <algorithm>
#include <utility>

namespace statescope::detail {

std::size_t NameHash::operator()(std::string_view name) const {
  std::size_t hash = 0;
  // Bit 5 is all that tells a letter's two cases apart.
  for (const char c : name) hash = hash * 131 + (static_cast<unsigned char>(c) | 0x20U);
  return hash;
}

Tables::Tables(std::string chart_name, const ChartOptions& chart_options, const ChartSpec& spec)
    : name(std::move(chart_name)),
      options(chart_options),
      events(spec.events),
      transitioned(spec.transitioned),
      bidding(spec.bidding) {
  for (std::uint32_t id = 1; id < events.size(); ++id) event_ids_.emplace(events[id], EventId{id});
  for (const StateSpec& state : spec.states) states.push_back({state});
  for (std::uint32_t id = 1; id < states.size(); ++id) {
    Vertex& state = states[id];
    Vertex& parent = states[raw(state.parent)];
    (state.is_history() ? parent.histories : parent.children).push_back(StateId{id});
    state.done = find(EventRef(done_event_name(state.path)));
    paths_.emplace(state.path, StateId{id});
    for (std::size_t slash = 0; (slash = state.path.find('/', slash)) != std::string::npos;) {
      const auto [ending, only] = endings_.emplace(state.path.substr(++slash), StateId{id});
      if (!only) ending->second = {};
    }
  }
  std::uint32_t next = 0;
  number(root, next);
  for (std::uint32_t id = 0; id < states.size(); ++id) resolve_defaults(StateId{id});

  edges.reserve(spec.edges.size());
  for (const EdgeSpec& declared : spec.edges) {
    Edge& edge = edges.emplace_back(Edge{declared, static_cast<std::uint32_t>(edges.size())});
    for (const std::string& target : edge.targets) {
      edge.to.push_back(find(target, edge.from));
      if (raw(edge.to.back()) == 0) edge.unknown_target = target.empty() ? "\"\"" : target;
    }
    Vertex& from = states[raw(edge.from)];
    (edge.after ? from.timers : (raw(edge.event) != 0 ? from.edges : from.eventless)).push_back(&edge);
    has_eventless |= !from.eventless.empty();
  }
}

void Tables::number(StateId id, std::uint32_t& next) {
  Vertex& state = states[raw(id)];
  state.order = next++;
  for (const StateId history : state.histories) number(history, next);
  for (const StateId child : state.children) number(child, next);
  state.last = next - 1;
}

void Tables::resolve_defaults(StateId id) {
  Vertex& state = states[raw(id)];
  const StateId parent = state.is_history() ? state.parent : id;
  for (const std::string& wanted : state.initial) {
    StateId found = find_within(wanted, parent);
    if (raw(found) == 0) found = find(StateRef(wanted));
    // A history state's default is never one beside it, which could lead back to it.
    const bool loops = state.is_history() && (*this)[found].is_history() && (*this)[found].parent == parent;
    if (below(found, parent) && !loops) state.defaults.push_back(found);
  }
  const std::vector<StateId>& children = (*this)[parent].children;
  if (!state.defaults.empty() || children.empty() || (id == root && options.start_empty)) return;
  if ((*this)[parent].is_parallel()) {
    state.defaults = children;
  } else if (state.is_history() && std::ranges::none_of((*this)[parent].defaults, [&](StateId each) {
               return (*this)[each].is_history();
             })) {
    state.defaults = (*this)[parent].defaults;
  } else {
    state.defaults = {children.front()};
  }
}

StateId Tables::find_within(std::string_view wanted, StateId parent) const {
  const auto found =
      parent == root ? paths_.find(wanted) : paths_.find((*this)[parent].path + "/" + std::string(wanted));
  return found == paths_.end() ? StateId{} : found->second;
}

StateId Tables::find(StateRef state) const {
  if (raw(state.id) != 0) return raw(state.id) < states.size() ? state.id : StateId{};
  if (const StateId exact = find_within(state.name, root); raw(exact) != 0) return exact;
  const auto found = endings_.find(state.name);
  return found == endings_.end() ? StateId{} : found->second;
}

StateId Tables::find(StateRef state, StateId near) const {
  if (raw(state.id) != 0) return find(state);
  for (StateId parent = (*this)[near].parent; parent != root; parent = (*this)[parent].parent) {
    if (const StateId found = find_within(state.name, parent); raw(found) != 0) return found;
  }
  const StateId found = find(state);
  return raw(found) != 0 ? found : find_within(state.name, near);
}

EventId Tables::find(EventRef event) const {
  if (raw(event.id) != 0) return raw(event.id) < events.size() ? event.id : EventId{};
  const auto found = event_ids_.find(event.name);
  return found == event_ids_.end() ? EventId{} : found->second;
}

bool Tables::all_below(std::span<const StateId> inner, StateId outer) const {
  return std::ranges::all_of(inner, [&](StateId state) { return below(state, outer); });
}

std::string Tables::no_such_state(std::string_view wanted) const {
  if (endings_.contains(wanted)) {
    return "several states of chart " + name + " are called \"" + std::string(wanted) +
           "\"; give the whole path";
  }
  model::Nearest nearest(wanted);
  for (const Vertex& state : std::span(states).subspan(1)) nearest.consider(state.path);
  return "no state \"" + std::string(wanted) + "\" in chart " + name + nearest.hint();
}

std::string Tables::no_such_event(std::string_view wanted) const {
  model::Nearest nearest(wanted);
  for (const std::string& event : std::span(events).subspan(1)) nearest.consider(event);
  return "no event \"" + std::string(wanted) + "\" in chart " + name + nearest.hint();
}

}  // namespace statescope::detail
