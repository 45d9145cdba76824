// An enemy written as an enum and four functions. Press Ctrl-C to stop it.
#include <statescope/statescope.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <optional>

#include "../game_loop.hpp"

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

// [enum]
enum class Mode { idle, chasing };

struct Enemy {
  double position = 0;
  double player = 0;
  double sight = 4;
  int chases = 0;

  [[nodiscard]] double distance() const { return std::abs(player - position); }

  // It runs at the player, or else back to its post.
  void logic(Mode mode, double seconds) {
    const double goal = mode == Mode::chasing ? player : 0;
    position += std::clamp(goal - position, -seconds, seconds);
  }
  [[nodiscard]] Mode choose(Mode mode) const {
    // It gives up further away than it starts, so that it does not flap at the edge of its sight.
    const double reach = mode == Mode::chasing ? sight + 1 : sight;
    return distance() < reach ? Mode::chasing : Mode::idle;
  }
  void enter(std::optional<Mode> /*old_mode*/, Mode new_mode) {
    if (new_mode == Mode::chasing) ++chases;
  }
  void exit(Mode old_mode, std::optional<Mode> new_mode) const {
    if (old_mode == Mode::chasing && new_mode == Mode::idle) std::printf("gave up chase %d\n", chases);
  }
};

ss::Chart<Enemy> enemy_chart() {
  return ss::enum_chart<Enemy, Mode>(
      "Enemy", "Idle, Chasing",
      {.logic = &Enemy::logic, .choose = &Enemy::choose, .enter = &Enemy::enter, .exit = &Enemy::exit});
}
// [/enum]

}  // namespace

int main(int argc, char** argv) {
  example::Loop loop(argc, argv);
  ss::Scope scope({.game = "enemy",
                   .allow_control = true,
                   .wait_when_full = loop.patience(),
                   .wait_for_breakpoints = 100ms});
  Enemy enemy{.sight = loop.varied(4)};
  ss::Machine machine(scope, enemy_chart(), enemy, "enemy");
  machine.expose(ss::Exposed("distance", [&] { return enemy.distance(); }));
  machine.expose(ss::Exposed("sight", &enemy.sight).tunable(0, 20));
  machine.expose(ss::Exposed("chases", &enemy.chases));

  const double pace = loop.varied(1);
  double time = 0;
  loop.run(scope, [&](ss::Duration dt) {
    time += dt.seconds();
    enemy.player = 6 + 5 * std::cos(pace * time);
    machine.update(dt);
    std::fflush(stdout);
  });
}
