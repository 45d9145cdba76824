// The player: a statechart whose legs and shield are parallel regions.
#pragma once

#include <statescope/statescope.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace arena {

namespace ss = statescope;
using namespace std::chrono_literals;

struct Point {
  double x = 0;
  double y = 0;
};

inline Point on_circle(double radius, double angle) {
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

// Laps the arena, and stops now and then.
struct Player {
  static constexpr double lap_radius = 10;

  Player(ss::Scope& scope, const ss::Chart<Player>& chart)
      : machine(scope, chart, *this, "player", ss::Start::later) {
    machine.expose(ss::Exposed("health", &health).tunable(0, 100));
    machine.expose(ss::Exposed("position", [this] { return position(); }));
    machine.expose(ss::Exposed("walk_speed", &walk_speed).tunable(0, 10));
    machine.start();
  }

  [[nodiscard]] Point position() const { return on_circle(lap_radius, travelled / lap_radius); }
  [[nodiscard]] bool out_of_health() const { return health <= 0; }
  void walk(double seconds) { travelled += walk_speed * seconds; }
  void run(double seconds) { walk(2.5 * seconds); }
  void take_hit(ss::Context& hit) { health = std::max(0, health - hit.payload().as<int>().value_or(10)); }

  int health = 100;
  double walk_speed = 2;
  double travelled = 0;
  ss::Machine<Player> machine;
};

// [statechart]
inline ss::Chart<Player> player_chart() {
  ss::Chart<Player> chart("Player");
  chart.state("Alive").parallel().always("Down").when("out_of_health", &Player::out_of_health);
  chart.state("Alive/Legs/Stand").after(1500ms, "Move");
  chart.state("Alive/Legs/Move").after(7s, "Stand");
  chart.state("Alive/Legs/Move/Walk").on_update(&Player::walk).after(3s, "Run");
  chart.state("Alive/Legs/Move/Run").on_update(&Player::run).after(2s, "Walk");
  chart.state("Alive/Shield/Lowered").on("Hit", "Raised").then(&Player::take_hit);
  // An edge with no target takes its event and changes no state.
  chart.state("Alive/Shield/Raised").after(2s, "Lowered").on("Hit");
  chart.state("Down").on_exit([](Player& player) { player.health = 100; }).after(3s, "Alive").on("Hit");
  return chart;
}
// [/statechart]

}  // namespace arena
