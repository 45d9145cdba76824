// Games of shapes that the crowd does not have, each of a given size.
// Usage: bench_shapes SHAPE SIZE
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <map>
#include <random>
#include <statescope/statescope.hpp>
#include <string>

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

struct Unit {
  int health = 100;
  double heat = 0;
};
using Chart = ss::Chart<Unit>;

// Every state has an edge for each of these, which are the chart's first events.
constexpr std::array<const char*, 2> moves{"Next", "Jump"};
constexpr std::size_t usual_events = 500'000;

void add_ring(Chart& chart, const std::string& parent, std::size_t states) {
  const auto path = [&](std::size_t state) { return parent + "S" + std::to_string(state % states); };
  for (std::size_t state = 0; state < states; ++state)
    chart.state(path(state)).on(moves[0], path(state + 1)).on(moves[1], path(state * 7 + 3));
}

Chart ring(const std::string& name, std::size_t states) {
  Chart chart(name);
  add_ring(chart, "", states);
  return chart;
}

class Game {
 public:
  // The first machine is unit/0, and its chart is Unit.
  void spawn(const Chart& chart, std::size_t count) {
    for (; count > 0; --count) machines.emplace_back(scope, chart, units.emplace_back(), next_name());
  }
  std::string next_name() { return "unit/" + std::to_string(spawned_++); }

  // Calls `act(machine)` for machines at random, so many times a frame.
  template <class Act>
  void play(std::size_t events, std::size_t a_frame, Act act) {
    for (std::size_t done = 0; done < events; done += a_frame) {
      scope.frame(1.0 / 60);
      for (std::size_t i = 0; i < a_frame; ++i) act(machines[random() % machines.size()]);
    }
  }
  void play(std::size_t events = usual_events, std::size_t a_frame = 500) {
    play(events, a_frame, [&](ss::Machine<Unit>& machine) { machine.send(any_move()); });
  }
  ss::EventId any_move() { return ss::EventId(1 + random() % moves.size()); }

  std::mt19937 random;
  ss::Scope scope{{.game = "shapes", .wait_when_full = 60s, .flush_timeout = 60s}};
  std::deque<Unit> units;
  std::deque<ss::Machine<Unit>> machines;

 private:
  std::size_t spawned_ = 0;
};

void machines(Game& game, std::size_t size) {
  game.spawn(ring("Unit", 8), size);
  game.play(std::max(usual_events, 5 * size), std::max<std::size_t>(size / 20, 1));
}

void charts(Game& game, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i)
    game.spawn(ring(i == 0 ? "Unit" : "Unit" + std::to_string(i), 8), 20);
  game.play(size * 2'000);
}

void states(Game& game, std::size_t size) {
  game.spawn(ring("Unit", size), 100);
  game.play(size * 500);
}

// Four regions, each with a ring at the bottom of so many levels.
void nesting(Game& game, std::size_t size) {
  Chart chart("Unit");
  chart.state("All").parallel();
  for (std::string path : {"All/A/", "All/B/", "All/C/", "All/D/"}) {
    for (std::size_t level = 0; level < size; ++level) path += "L" + std::to_string(level) + "/";
    add_ring(chart, path, 8);
  }
  game.spawn(chart, 100);
  game.play(usual_events / 4, 50);
}

// Of a thousand machines, one gives way to a new one after every four events.
void spawning(Game& game, std::size_t size) {
  const Chart chart = ring("Unit", 8);
  game.spawn(chart, 1'000);
  std::size_t events = 0;
  game.play(size * 5, 100, [&](ss::Machine<Unit>& machine) {
    if (++events % 5 != 0) return static_cast<void>(machine.send(game.any_move()));
    machine = ss::Machine(game.scope, chart, machine.owner(), game.next_name());
  });
}

// Each event has a payload, and changes two values.
void payloads(Game& game, std::size_t size) {
  game.spawn(ring("Unit", 8), 1'000);
  for (ss::Machine<Unit>& machine : game.machines) {
    machine.expose(ss::Exposed("health", &machine.owner().health));
    machine.expose(ss::Exposed("heat", &machine.owner().heat));
  }
  game.play(size, 100, [&](ss::Machine<Unit>& machine) {
    const auto damage = static_cast<int>(1 + game.random() % 20);
    machine.owner().health = (machine.owner().health + damage) % 100;
    machine.owner().heat += damage / 7.0;
    machine.send(game.any_move(), damage);
  });
}

// At 60 frames a second, with three events in each.
void minutes(Game& game, std::size_t size) {
  game.spawn(ring("Unit", 8), 200);
  game.play(size * 3'600 * 3, 3);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Game&, std::size_t)> shapes{
      {"machines", machines}, {"charts", charts},     {"states", states},  {"nesting", nesting},
      {"spawning", spawning}, {"payloads", payloads}, {"minutes", minutes}};
  const std::size_t size = argc == 3 ? std::strtoull(argv[2], nullptr, 10) : 0;
  if (size == 0 || !shapes.contains(argv[1])) {
    std::fputs("usage: bench_shapes machines|charts|states|nesting|spawning|payloads|minutes SIZE\n", stderr);
    return 2;
  }
  Game game;
  shapes.at(argv[1])(game, size);
  return game.scope.shutdown() ? 0 : 1;
}
