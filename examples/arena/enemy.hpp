// The enemies: a table of edges, with named guards that say why an attack was refused.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "player.hpp"

namespace arena {

enum class Mood { calm, angry, tired };

// Guards a post beside the player's lap.
struct Enemy {
  static constexpr double lunge_cost = 60;

  Enemy(ss::Scope& scope, const ss::Chart<Enemy>& chart, Player& player, int number, Point post)
      : player(player),
        post(post),
        position(post),
        speed(1.2 + 0.3 * (number % 4)),
        stamina(25.0 * (number % 5)),
        machine(scope, chart, *this, "enemy/" + std::to_string(number), ss::Start::later) {
    machine.expose(ss::Exposed("distance", [this] { return distance(); }));
    machine.expose(ss::Exposed("stamina", &stamina).tunable(0, 100));
    machine.expose(ss::Exposed("reach", &reach).tunable(0, 20));
    machine.expose(ss::Exposed("speed", &speed).tunable(0, 10));
    machine.expose(ss::Exposed("mood", &mood).choices({"Calm", "Angry", "Tired"}));
    machine.expose(ss::Exposed("position", &position));
    machine.start();
  }

  [[nodiscard]] double distance_to(Point goal) const {
    return std::hypot(goal.x - position.x, goal.y - position.y);
  }
  [[nodiscard]] double distance() const { return distance_to(player.position()); }
  [[nodiscard]] bool sees_player() const { return distance() < 6 && !player.out_of_health(); }
  [[nodiscard]] bool lost_player() const { return distance() > 8 || player.out_of_health(); }
  [[nodiscard]] bool in_range() const { return distance() <= reach; }
  [[nodiscard]] bool has_stamina() const { return stamina >= lunge_cost; }

  void move_to(Point goal, double seconds) {
    const double way = distance_to(goal);
    if (way < 1) return;
    position.x += (goal.x - position.x) * speed * seconds / way;
    position.y += (goal.y - position.y) * speed * seconds / way;
  }
  void chase(double seconds) { move_to(player.position(), seconds); }
  void patrol(double seconds) { move_to(post, seconds); }
  void rest(double seconds) { stamina = std::min(100.0, stamina + 5 * seconds); }
  void strike() { player.machine.send("Hit", 10); }
  void lunge() {
    stamina = std::max(0.0, stamina - lunge_cost);
    player.machine.send("Hit", 20);
  }

  Player& player;
  Point post;
  Point position;
  double speed;
  double stamina;
  double reach = 2;
  Mood mood = Mood::calm;
  ss::Machine<Enemy> machine;
};

inline auto feel(Mood mood) {
  return [mood](Enemy& enemy) {
    enemy.mood = mood;
    // A transition is recorded before its callbacks run, so it has the old mood.
    enemy.machine.record_values();
  };
}

// Tries to attack, and goes on trying for as long as the state lasts.
inline void plan_attack(ss::Context& state) {
  state.after(1500ms, [](ss::Context& later) {
    plan_attack(later);
    later.send("Attack");
  });
}

inline ss::Chart<Enemy> enemy_chart() {
  ss::Chart<Enemy> chart("Enemy");
  chart.state("Calm").on_enter(feel(Mood::calm)).always("Hunt").when("sees_player", &Enemy::sees_player);
  chart.state("Calm/Idle").on_update(&Enemy::rest).after(3s, "Patrol");
  chart.state("Calm/Patrol").on_update(&Enemy::patrol).after(4s, "Idle");
  chart.state("Hunt").on_enter(feel(Mood::angry));
  // [guards]
  chart.state("Hunt/Chase")
      .on_enter(plan_attack)
      .on_update(&Enemy::chase)
      .on("Attack", "Strike")
      .when("in_range", &Enemy::in_range)
      .on("Attack", "Lunge")
      .when("has_stamina", &Enemy::has_stamina)
      .always("Calm")
      .when("lost_player", &Enemy::lost_player);
  chart.state("Hunt/Strike").on_enter(&Enemy::strike).after(500ms, "Chase");
  chart.state("Hunt/Lunge").on_enter(&Enemy::lunge).after(800ms, "Recover");
  // [/guards]
  chart.state("Recover").on_enter(feel(Mood::tired)).on_update(&Enemy::rest).after(2s, "Calm");
  return chart;
}

}  // namespace arena
