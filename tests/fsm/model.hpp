// The W3C SCXML algorithm (appendix D), written plainly and sharing nothing with the engine.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "statescope/types.hpp"

namespace statescope::test {

// States are numbered in document order, and 0 is the root. Event 0 is none.
struct Sketch {
  struct Edge {
    int from = 0;
    int event = 0;
    std::vector<int> to;
    bool internal = false;
    // Its guard asks for this state to be active, and for a coin to be left; an action raises an event.
    int needs = 0;
    bool costs_coin = false;
    bool has_action = false;
    int raises = 0;
  };
  struct State {
    int parent = 0;
    std::string path;
    StateKind kind = StateKind::plain;
    std::vector<int> children, histories, initial;
    bool noisy = true;
    int raises = 0;
  };

  [[nodiscard]] bool below(int inner, int outer) const {
    return inner != 0 && (states[inner].parent == outer || below(states[inner].parent, outer));
  }
  [[nodiscard]] bool is_history(int state) const { return states[state].kind >= StateKind::shallow_history; }
  [[nodiscard]] bool is_parallel(int state) const { return states[state].kind == StateKind::parallel; }
  [[nodiscard]] static int done_event(int state) { return -state; }

  std::vector<State> states{1};
  std::vector<Edge> edges;
};

// What the callbacks share. Whatever could go round for ever costs a coin.
struct Game {
  bool spend() { return coins-- > 0; }

  int coins = 0;
  std::vector<std::string> calls;
};

class Model {
 public:
  Model(const Sketch& chart, Game& game) : chart_(chart), game_(game) {
    plan_targets(chart.states[0].initial, 0);
    enter(plan_);
    settle();
  }

  void send(int event) {
    const Edges edges = select(event);
    // The game adds coins between events, which SCXML's data cannot do; that alone sets off no edge.
    if (edges.empty()) return;
    take(edges);
    settle();
  }

  [[nodiscard]] std::vector<std::string> leaves() const {
    std::vector<std::string> paths;
    for (const int state : active_) {
      if (at(state).children.empty()) paths.push_back(at(state).path);
    }
    return paths;
  }

 private:
  using States = std::set<int>;
  using Edges = std::vector<const Sketch::Edge*>;

  [[nodiscard]] const Sketch::State& at(int state) const { return chart_.states[state]; }

  void settle() {
    for (;;) {
      Edges edges = select(0);
      if (edges.empty()) {
        if (raised_.empty()) return;
        edges = select(raised_.front());
        raised_.pop_front();
      }
      take(edges);
    }
  }

  [[nodiscard]] const Sketch::Edge* first_enabled(int state, int event) const {
    for (const Sketch::Edge& edge : chart_.edges) {
      const bool allowed =
          (edge.needs == 0 || active_.contains(edge.needs)) && (!edge.costs_coin || game_.coins > 0);
      if (edge.from == state && edge.event == event && allowed) return &edge;
    }
    return state == 0 ? nullptr : first_enabled(at(state).parent, event);
  }

  [[nodiscard]] Edges select(int event) const {
    Edges enabled;
    for (const int state : active_) {
      const Sketch::Edge* edge = at(state).children.empty() ? first_enabled(state, event) : nullptr;
      if (edge != nullptr && std::ranges::count(enabled, edge) == 0) enabled.push_back(edge);
    }
    Edges kept;
    for (const Sketch::Edge* edge : enabled) {
      const auto clashes = [&](const Sketch::Edge* other) {
        return std::ranges::any_of(exit_set(*edge),
                                   [&](int state) { return exit_set(*other).contains(state); });
      };
      const auto preempts = [&](const Sketch::Edge* other) {
        return clashes(other) && !chart_.below(edge->from, other->from);
      };
      if (std::ranges::any_of(kept, preempts)) continue;
      std::erase_if(kept, clashes);
      kept.push_back(edge);
    }
    return kept;
  }

  [[nodiscard]] std::vector<int> effective(const std::vector<int>& targets) const {
    std::vector<int> all;
    for (const int target : targets) {
      std::vector<int> more{target};
      if (chart_.is_history(target))
        more = history_.contains(target) ? history_.at(target) : at(target).initial;
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  }

  [[nodiscard]] int domain(const Sketch::Edge& edge) const {
    const auto holds_targets = [&](int outer) {
      return !chart_.is_parallel(outer) &&
             std::ranges::all_of(effective(edge.to), [&](int target) { return chart_.below(target, outer); });
    };
    if (edge.internal && holds_targets(edge.from)) return edge.from;
    int above = at(edge.from).parent;
    while (!holds_targets(above)) above = at(above).parent;
    return above;
  }

  [[nodiscard]] States exit_set(const Sketch::Edge& edge) const {
    States leaving = edge.to.empty() ? States() : active_;
    std::erase_if(leaving, [&](int state) { return !chart_.below(state, domain(edge)); });
    return leaving;
  }

  void take(const Edges& edges) {
    States leaving;
    for (const Sketch::Edge* edge : edges) leaving.merge(exit_set(*edge));
    for (const int state : leaving) {
      for (const int history : at(state).histories) remember(history, state);
    }
    for (auto state = leaving.rbegin(); state != leaving.rend(); ++state) {
      if (at(*state).noisy) game_.calls.push_back("-" + at(*state).path);
      active_.erase(*state);
    }
    plan_.clear();
    by_default_.clear();
    for (const Sketch::Edge* edge : edges) {
      if (edge->has_action) game_.calls.push_back("edge" + std::to_string(edge - chart_.edges.data()));
      if (edge->costs_coin) game_.spend();
      raise(edge->raises);
      // History is resolved first. To the letter, a history state above the domain would enter again
      // states that never exited.
      if (!edge->to.empty()) plan_targets(effective(edge->to), domain(*edge));
    }
    enter(plan_);
  }

  void remember(int history, int parent) {
    std::vector<int>& kept = history_[history] = {};
    for (const int state : active_) {
      const bool deep_leaf = at(state).children.empty() && chart_.below(state, parent);
      if (at(history).kind == StateKind::deep_history ? deep_leaf : at(state).parent == parent)
        kept.push_back(state);
    }
  }

  void plan_targets(const std::vector<int>& targets, int within) {
    for (const int target : targets) plan_down(target);
    for (const int target : targets) {
      for (int above = at(target).parent; above != within; above = at(above).parent) plan_with_regions(above);
    }
  }

  void plan_down(int state) {
    plan_with_regions(state);
    if (at(state).initial.empty()) return;
    by_default_.insert(state);
    plan_targets(at(state).initial, state);
  }

  void plan_with_regions(int state) {
    plan_.insert(state);
    if (!chart_.is_parallel(state)) return;
    for (const int region : at(state).children) {
      if (std::ranges::none_of(plan_, [&](int planned) { return chart_.below(planned, region); }))
        plan_down(region);
    }
  }

  void enter(const States& states) {
    for (const int state : states) {
      active_.insert(state);
      if (at(state).noisy) game_.calls.push_back("+" + at(state).path);
      raise(at(state).raises);
      if (by_default_.contains(state)) game_.calls.push_back("default " + at(state).path);
      const int parent = at(state).parent;
      if (at(state).kind != StateKind::final || parent == 0) continue;
      raised_.push_back(Sketch::done_event(parent));
      if (const int above = at(parent).parent; chart_.is_parallel(above) && finished(above))
        raised_.push_back(Sketch::done_event(above));
    }
  }

  [[nodiscard]] bool finished(int state) const {
    const std::vector<int>& children = at(state).children;
    if (chart_.is_parallel(state))
      return std::ranges::all_of(children, [&](int each) { return finished(each); });
    return std::ranges::any_of(
        children, [&](int each) { return at(each).kind == StateKind::final && active_.contains(each); });
  }

  void raise(int event) {
    if (event != 0 && game_.spend()) raised_.push_back(event);
  }

  const Sketch& chart_;
  Game& game_;
  States active_, plan_, by_default_;
  std::map<int, std::vector<int>> history_;
  std::deque<int> raised_;
};

}  // namespace statescope::test
