// A player with nested states, named by their paths. Press Ctrl-C to stop it.
// With --exit-to-root, every transition exits up to the root and enters the whole path again.
#include <statescope/statescope.hpp>

#include <array>
#include <chrono>
#include <cstdio>
#include <string>

#include "../game_loop.hpp"

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

// [nested]
struct Player {
  // How far the stick is pushed, from 0 to 1.
  double stick = 0;
  double speed = 0;
  double position = 0;
};

ss::Chart<Player> player_chart(bool exit_to_root) {
  ss::Chart<Player> chart("Player", {.exit_to_root = exit_to_root});
  chart.state("Idle")
      .on_enter([](Player& player) { player.speed = 0; })
      .on_update([](Player& player, ss::Context& state) {
        if (player.stick > 0) state.go("Move/Walk");
      });
  // Its hooks run before those of Walk or Run, but for exit, which runs after.
  chart.state("Move")
      .on_enter([] { std::puts("enter Move"); })
      .on_exit([] { std::puts("exit Move"); })
      .on_physics_update([](Player& player, double seconds) { player.position += player.speed * seconds; })
      .on_update([](Player& player, ss::Context& state) {
        if (player.stick == 0) state.go("Idle");
      });
  chart.state("Move/Walk").on_enter([](Player& player) { player.speed = 1.5; });
  chart.on_transition([](ss::Context& change) {
    const std::string from(change.path(change.from()));
    const std::string to(change.path(change.to()));
    std::printf("%s -> %s\n", from.c_str(), to.c_str());
  });
  return chart;
}

// Called while the game runs.
void learn_to_run(ss::Chart<Player>& chart) {
  chart.state("Move/Run")
      .on_enter([](Player& player) { player.speed = 5; })
      .on_update([](Player& player, ss::Context& state) {
        if (player.stick < 1) state.go("Move/Walk");
      });
  chart.state("Move/Walk").on_update([](Player& player, ss::Context& state) {
    if (player.stick == 1) state.go("Move/Run");
  });
}
// [/nested]

}  // namespace

int main(int argc, char** argv) {
  unsigned exit_to_root = 0;
  example::Loop loop(
      argc, argv,
      {{"--exit-to-root", "", "Exit and enter the whole path in each transition", &exit_to_root}});

  ss::Scope scope({.game = "player",
                   .allow_control = true,
                   .wait_when_full = loop.patience(),
                   .wait_for_breakpoints = 100ms});
  ss::Chart<Player> chart = player_chart(exit_to_root != 0);
  Player player;
  ss::Machine machine(scope, chart, player, "player");
  machine.expose(ss::Exposed("stick", &player.stick));
  machine.expose(ss::Exposed("speed", &player.speed).tunable(0, 20));
  machine.expose(ss::Exposed("position", &player.position));

  // Stands for a gamepad: one position a second.
  constexpr std::array stick{0.0, 0.5, 1.0, 1.0, 0.5};
  std::size_t frame = 0;
  std::size_t nudges = 0;
  loop.run(scope, [&](ss::Duration dt) {
    if (++frame == 90) learn_to_run(chart);
    if (loop.happens(2s)) ++nudges;
    player.stick = stick[(frame / 60 + nudges) % stick.size()];
    machine.physics_update(dt);
    machine.update(dt);
    std::fflush(stdout);
  });
}
