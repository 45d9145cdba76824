// A small headless world with several styles of machine. Runs with one seed are the same. Press Ctrl-C to
// stop it.
#include <statescope/statescope.hpp>

#include <deque>
#include <numbers>
#include <string>
#include <utility>

#include "../game_loop.hpp"
#include "enemy.hpp"
#include "player.hpp"

namespace arena {
namespace {

// A state of the audience. It bids for the event that it likes.
class Reaction : public ss::Bidder {
 public:
  Reaction(std::string name, std::string likes) : Bidder(std::move(name)), likes_(std::move(likes)) {}
  double bid(std::string_view trigger, const ss::Payload& /*data*/) override {
    return trigger == likes_ ? 1 : -1;
  }

 private:
  std::string likes_;
};

void play(example::Loop& loop, int enemy_count) {
  ss::Scope scope({.game = "arena",
                   .allow_control = true,
                   .wait_when_full = loop.patience(),
                   .wait_for_breakpoints = 100ms});

  Reaction murmuring("Murmuring", "Lull");
  Reaction cheering("Cheering", "Block");
  Reaction gasping("Gasping", "Knockdown");
  ss::Coordinator audience(
      scope, {"Audience", {.start_up = "Murmuring", .triggers = {"Lull", "Block", "Knockdown"}}}, "audience");
  for (Reaction* reaction : {&murmuring, &cheering, &gasping}) audience.add(*reaction);

  ss::Chart<Player> hero = player_chart();
  hero.state("Alive/Shield/Raised").on_enter([&] { audience.send("Block"); });
  hero.state("Alive/Shield/Lowered").on_enter([&] {
    if (audience.active() != &murmuring) audience.send("Lull");
  });
  hero.state("Down").on_enter([&] {
    audience.send("Knockdown");
    scope.bookmark("player down");
  });
  Player player(scope, hero);
  player.walk_speed = loop.varied(player.walk_speed);

  const ss::Chart<Enemy> foe = enemy_chart();
  std::deque<Enemy> enemies;
  for (int number = 1; number <= enemy_count; ++number) {
    const double angle = 2 * std::numbers::pi * number / enemy_count;
    enemies.emplace_back(scope, foe, player, number, on_circle(Player::lap_radius + loop.varied(3), angle));
  }
  scope.bookmark("arena loaded");

  loop.run(scope, [&](ss::Duration dt) {
    player.machine.update(dt);
    for (Enemy& enemy : enemies) enemy.machine.update(dt);
    audience.update(dt);
  });
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) {
  unsigned enemies = 12;
  example::Loop loop(argc, argv, {{"--enemies", "N", "The default is 12, and the most 100,000", &enemies}});
  if (enemies > 100'000) {
    std::fputs("arena: --enemies takes at most 100,000\n", stderr);
    return 2;
  }
  arena::play(loop, static_cast<int>(enemies));
}
