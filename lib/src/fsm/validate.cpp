// BasicChart::validate.
#include <algorithm>

#include "fsm/blueprint.hpp"

namespace statescope {
namespace {

using detail::Edge;
using detail::root;
using detail::Tables;
using detail::Vertex;
using Type = Problem::Type;

std::string quoted(const Vertex& state) { return state.order == 0 ? "any state" : "\"" + state.path + "\""; }

std::string describe(const Tables& chart, const Edge& edge) {
  const std::string trigger =
      edge.after ? "timer"
                 : (raw(edge.event) == 0 ? "eventless edge" : "edge on " + chart.events[raw(edge.event)]);
  return "the " + trigger + " from " + quoted(chart[edge.from]);
}

void check_names(const Tables& chart, std::vector<Problem>& problems) {
  for (const Edge& edge : chart.edges) {
    if (edge.unknown_target.empty()) continue;
    problems.push_back({Type::unknown_target, describe(chart, edge) + " leads nowhere: " +
                                                  chart.no_such_state(edge.unknown_target)});
  }
  if (chart[root].children.empty() && !chart.options.start_empty) {
    problems.push_back(
        {Type::no_initial, "chart " + chart.name + " has no state to start in; add one, or set start_empty"});
  }
  for (const Vertex& state : chart.states) {
    for (const std::string& wanted : state.initial) {
      if (std::ranges::any_of(state.defaults,
                              [&](StateId first) { return model::ends_path(chart[first].path, wanted); }))
        continue;
      const std::string why = chart.find(StateRef(wanted)) == root
                                  ? chart.no_such_state(wanted)
                                  : "\"" + wanted + "\" is not inside it; name a descendant";
      problems.push_back({Type::no_initial, (state.order == 0 ? "the chart" : quoted(state)) +
                                                " lacks its initial state: " + why});
    }
  }
}

void check_shadows(const Tables& chart, std::vector<Problem>& problems) {
  const auto always_wins = [](const Edge& edge) {
    return !edge.guard && edge.unknown_target.empty() && edge.stack != detail::StackUse::pop &&
           edge.from != root;
  };
  for (const Edge& edge : chart.edges) {
    const Vertex& from = chart[edge.from];
    const bool shadowed =
        edge.after
            ? std::ranges::any_of(from.timers,
                                  [&](const Edge* other) {
                                    const bool leaves = !other->to.empty() && !other->internal;
                                    return always_wins(*other) && leaves &&
                                           std::pair(other->after->load(), other->index) <
                                               std::pair(edge.after->load(), edge.index);
                                  })
            : std::ranges::any_of(raw(edge.event) == 0 ? from.eventless : from.edges, [&](const Edge* other) {
                return always_wins(*other) && other->event == edge.event && other->index < edge.index;
              });
    if (shadowed) {
      problems.push_back(
          {Type::shadowed,
           describe(chart, edge) +
               " is never taken, since another with no guard comes first; guard that one, or remove this"});
    }
  }
}

// Follows each leaf's first eventless edge for as long as none has a guard.
void check_cycles(const Tables& chart, std::vector<Problem>& problems) {
  const auto next = [&](StateId state) {
    for (StateId above = state;; above = chart[above].parent) {
      if (const auto& edges = chart[above].eventless; !edges.empty()) {
        const Edge& edge = *edges.front();
        if (edge.guard || !edge.unknown_target.empty()) return root;
        if (edge.to.empty()) return edge.stack == detail::StackUse::pop ? root : state;
        StateId to = edge.to.front();
        if (above == root && edge.reenter == Reenter::no && (to == state || chart.below(state, to)))
          return root;
        while (!chart[to].defaults.empty()) to = chart[to].defaults.front();
        return to;
      }
      if (above == root) return root;
    }
  };
  std::vector<std::uint32_t> seen_from(chart.states.size());
  for (std::uint32_t start = 1; start < chart.states.size(); ++start) {
    if (!chart.states[start].defaults.empty()) continue;
    StateId state{start};
    for (; state != root && seen_from[raw(state)] == 0; state = next(state)) seen_from[raw(state)] = start;
    if (state == root || seen_from[raw(state)] != start) continue;
    std::string cycle = chart[state].path;
    for (StateId on = next(state); on != state; on = next(on)) cycle += ", " + chart[on].path;
    problems.push_back({Type::eventless_cycle,
                        "eventless edges go round " + cycle + " for ever; give one a guard or an event"});
  }
}

void check_reach(const Tables& chart, std::vector<Problem>& problems) {
  std::vector<bool> reached(chart.states.size());
  std::vector<bool> entered_by_default(chart.states.size());
  std::vector<std::pair<StateId, bool>> waiting{{root, true}};
  while (!waiting.empty()) {
    const auto [id, by_default] = waiting.back();
    waiting.pop_back();
    const Vertex& state = chart[id];
    if ((by_default || state.is_parallel()) && !entered_by_default[raw(id)]) {
      entered_by_default[raw(id)] = true;
      for (const StateId first : state.is_parallel() ? state.children : state.defaults)
        waiting.emplace_back(first, true);
    }
    if (reached[raw(id)]) continue;
    reached[raw(id)] = true;
    waiting.emplace_back(state.parent, false);
    for (const auto* edges : {&state.edges, &state.timers, &state.eventless}) {
      for (const Edge* edge : *edges) {
        for (const StateId to : edge->to) waiting.emplace_back(to, to != root);
      }
    }
  }
  for (std::uint32_t id = 1; id < chart.states.size(); ++id) {
    const Vertex& state = chart.states[id];
    if (!reached[id] && reached[raw(state.parent)]) {
      problems.push_back(
          {Type::unreachable, "no edge leads to " + quoted(state) + "; add one, or remove the state"});
    }
    if (!state.children.empty() || state.kind != StateKind::plain || state.resting) continue;
    const bool leaves = std::ranges::any_of(chart.edges, [&](const Edge& edge) {
      const bool applies = raw(edge.from) == id || chart.below(StateId{id}, edge.from);
      return applies && (edge.stack == detail::StackUse::pop ||
                         std::ranges::any_of(edge.to, [&](StateId to) { return raw(to) != id; }));
    });
    if (!leaves) {
      problems.push_back({Type::dead_end, "no edge leaves " + quoted(state) +
                                              "; add one, or mark the state final() or resting()"});
    }
  }
}

}  // namespace

std::vector<Problem> BasicChart::validate() const {
  const std::shared_ptr<const Tables> chart = editor_.blueprint()->tables();
  std::vector<Problem> problems;
  for (std::string& clash : editor_.blueprint()->clashes())
    problems.push_back({Type::name_clash, std::move(clash)});
  check_names(*chart, problems);
  check_shadows(*chart, problems);
  check_cycles(*chart, problems);
  const bool led_by_code =
      chart->edges.empty() ||
      std::ranges::any_of(chart->states, [](const Vertex& state) { return state.type != nullptr; });
  if (!led_by_code) check_reach(*chart, problems);
  return problems;
}

}  // namespace statescope
