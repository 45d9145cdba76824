// Random charts, each stepped beside a plain model of the W3C algorithm.
#include <random>
#include <span>

#include "tests/fsm/fixture.hpp"
#include "tests/fsm/model.hpp"

namespace statescope::test {
namespace {

constexpr int event_count = 3;

class Sketcher {
 public:
  // Two charts in three leave out what keeps a machine off its cached edges.
  explicit Sketcher(unsigned seed) : random_(seed), eventless_(seed % 3 == 0), parallel_(seed % 3 != 1) {
    add_children(0, 0);
    for (int state = 0; state < size(); ++state) {
      Sketch::State& each = sketch.states[state];
      if (sketch.is_history(state)) {
        each.initial = {descendant(each.parent)};
      } else if (!each.children.empty() && !sketch.is_parallel(state)) {
        each.initial = {one_in(3) ? descendant(state) : each.children.front()};
      }
      if (state == 0 || each.kind >= StateKind::final) continue;
      for (int count = pick(4); count > 0; --count) add_edge(state);
    }
  }

  int pick(int count) { return static_cast<int>(random_() % count); }

  Sketch sketch;

 private:
  bool one_in(int count) { return pick(count) == 0; }
  [[nodiscard]] int size() const { return static_cast<int>(sketch.states.size()); }

  int descendant(int outer) {
    for (;;) {
      if (const int state = pick(size()); sketch.below(state, outer) && !sketch.is_history(state))
        return state;
    }
  }

  int add_state(int parent, StateKind kind) {
    const int state = size();
    const std::string above = parent == 0 ? "" : sketch.states[parent].path + "/";
    sketch.states.push_back({.parent = parent,
                             .path = above + "s" + std::to_string(state),
                             .kind = kind,
                             .noisy = !one_in(3),
                             .raises = one_in(8) ? 1 + pick(event_count) : 0});
    (sketch.is_history(state) ? sketch.states[parent].histories : sketch.states[parent].children)
        .push_back(state);
    return state;
  }

  void add_children(int parent, int depth) {
    if (parent != 0 && one_in(2))
      add_state(parent, one_in(2) ? StateKind::deep_history : StateKind::shallow_history);
    for (int count = 2 + pick(2); count > 0; --count) {
      if (depth < 3 && pick(5) < (sketch.is_parallel(parent) ? 4 : 2)) {
        add_children(add_state(parent, parallel_ && one_in(3) ? StateKind::parallel : StateKind::plain),
                     depth + 1);
      } else {
        add_state(parent, parent != 0 && !sketch.is_parallel(parent) && one_in(4) ? StateKind::final
                                                                                  : StateKind::plain);
      }
    }
  }

  void add_edge(int from) {
    Sketch::Edge edge{
        .from = from, .event = 1 + pick(event_count), .internal = one_in(3), .has_action = one_in(3)};
    if (eventless_ && one_in(6)) edge.event = 0;
    if (!sketch.states[from].children.empty() && one_in(4)) edge.event = Sketch::done_event(from);
    edge.costs_coin = edge.event <= 0;
    if (one_in(5)) edge.needs = descendant(0);
    if (one_in(8)) edge.raises = 1 + pick(event_count);
    const int target = one_in(2) ? descendant(sketch.states[from].parent) : 1 + pick(size() - 1);
    if (!one_in(8)) edge.to = {target};
    if (const auto& regions = sketch.states[target].children; sketch.is_parallel(target) && one_in(2)) {
      edge.to.clear();
      for (const int region : {regions.front(), regions.back()})
        edge.to.push_back(sketch.states[region].children.empty() ? region : descendant(region));
    }
    sketch.edges.push_back(std::move(edge));
  }

  std::mt19937 random_;
  bool eventless_;
  bool parallel_;
};

std::string event_name(int event) { return "e" + std::to_string(event); }

Chart<Game> build(const Sketch& sketch) {
  Chart<Game> chart("Random");
  const auto paths = [&](const std::vector<int>& states) {
    std::vector<std::string> all(states.size());
    std::ranges::transform(states, all.begin(), [&](int state) { return sketch.states[state].path; });
    return all;
  };
  const auto note = [](const std::string& call) {
    return [call](Game& game) { game.calls.push_back(call); };
  };
  const auto raise = [](int event) {
    return [event](Game& game, Context& context) {
      if (game.spend()) context.raise(event_name(event));
    };
  };
  for (int event = 1; event <= event_count; ++event) chart.event(event_name(event));
  chart.initial(paths(sketch.states[0].initial));
  for (const Sketch::State& each : std::span(sketch.states).subspan(1)) {
    auto state = chart.state(each.path).initial(paths(each.initial));
    if (each.kind == StateKind::parallel) state.parallel();
    if (each.kind == StateKind::final) state.final();
    if (each.kind == StateKind::shallow_history) state.shallow_history();
    if (each.kind == StateKind::deep_history) state.deep_history();
    if (each.noisy) state.on_enter(note("+" + each.path)).on_exit(note("-" + each.path));
    if (each.raises != 0) state.on_enter(raise(each.raises));
    if (each.kind == StateKind::plain) state.on_default_entry(note("default " + each.path));
  }
  for (const Sketch::Edge& edge : sketch.edges) {
    auto state = chart.state(sketch.states[edge.from].path);
    if (edge.event > 0) state.on(event_name(edge.event), paths(edge.to));
    if (edge.event == 0) state.always(paths(edge.to));
    if (edge.event < 0) state.on_done(paths(edge.to));
    if (edge.internal) state.internal();
    if (edge.needs != 0 || edge.costs_coin) {
      state.when("guard", [&edge, path = sketch.states[edge.needs].path](Game& game, Context& context) {
        return (edge.needs == 0 || context.in(path)) && (!edge.costs_coin || game.coins > 0);
      });
    }
    if (edge.has_action) state.then(note("edge" + std::to_string(&edge - sketch.edges.data())));
    if (edge.costs_coin) state.then(&Game::spend);
    if (edge.raises != 0) state.then(raise(edge.raises));
  }
  return chart;
}

void compare(unsigned seed) {
  Sketcher sketcher(seed);
  Chart<Game> chart = build(sketcher.sketch);
  Recorder scope;
  Game real{.coins = 4};
  Game modelled = real;
  Machine<Game> machine(scope, chart, real, "m");
  Model model(sketcher.sketch, modelled);
  Checkpoint checkpoint;
  for (int step = 0; step < 60; ++step) {
    SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
    std::vector<std::string> leaves = model.leaves();
    ASSERT_EQ(joined(std::exchange(real.calls, {})), joined(std::exchange(modelled.calls, {})));
    ASSERT_EQ(joined(machine.states()), joined(leaves));
    std::ranges::sort(leaves);
    ASSERT_EQ(joined(scope.states("m")), joined(leaves));

    // A detour that is rolled back, in either form, must leave no trace.
    if (step % 10 == 9) {
      const std::string saved = machine.save();
      machine.save(checkpoint);
      machine.send(event_name(1 + sketcher.pick(event_count)));
      ASSERT_TRUE(step % 20 == 9 ? machine.restore(checkpoint) : machine.restore(saved));
      real.calls.clear();
    }
    const int event = 1 + sketcher.pick(event_count);
    real.coins = modelled.coins = 4;
    machine.send(chart.event(event_name(event)));
    model.send(event);
  }
}

TEST(Property, RandomChartsStepAsTheW3cAlgorithmDoes) {
  for (unsigned seed = 1; seed <= 600 && !HasFailure(); ++seed) compare(seed);
}

}  // namespace
}  // namespace statescope::test
