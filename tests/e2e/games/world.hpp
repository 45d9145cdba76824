// The lab's machines: a hero with guards and values, and sentries.
#pragma once

#include <cmath>
#include <optional>
#include <statescope/statescope.hpp>
#include <string>
#include <vector>

namespace ss = statescope;

class World {
 public:
  explicit World(ss::Scope& scope) : scope_(scope) {
    sentry_chart_.state("Calm").on("Alarm", "Alert");
    sentry_chart_.state("Alert").on("Relax", "Calm");
    for (const char* name : {"sentry/1", "sentry/2", "sentry/3"})
      sentries_.emplace_back(scope, sentry_chart_, name);

    auto idle = hero_chart_.state("Idle");
    idle.on("Go", "Walk").on("Rush", "Dash");
    for (const char* guard : {"in_range", "has_ammo", "has_mana"})
      idle.on("Strike", "Attack").when(guard, &World::refuse);
    hero_chart_.state("Walk").on("Stop", "Idle").on_enter([](World& world) {
      world.sentries_[0].send("Alarm");
    });
    hero_chart_.state("Dash").always("Walk");
    hero_chart_.state("Attack");
    hero_chart_.any().on("Hit").then(
        [](World& world, ss::Context& context) { world.health_ -= context.payload().as<int>().value_or(0); });

    hero_.emplace(scope, hero_chart_, *this, "hero", ss::Start::later);
    hero_->expose(ss::Exposed("health", &health_).tunable(0, 100));
    hero_->expose(ss::Exposed("title", &title_).tunable());
    hero_->expose(ss::Exposed("mood", &mood_).choices({"Calm", "Angry"}).tunable());
    hero_->expose(ss::Exposed("armed", &armed_).tunable());
    hero_->expose(ss::Exposed("position", &position_).tunable());
    hero_->expose(ss::Exposed("ratio", [] { return std::nan(""); }));
    hero_->expose(ss::Exposed("essay", &essay_));
    hero_->start();
  }

  void frame() {
    constexpr double dt = 0.01;
    scope_.frame(dt);
    hero_->update(dt);
  }

  [[nodiscard]] std::string hero_state() const { return std::string(hero_->state()); }
  [[nodiscard]] int guard_runs() const { return guard_runs_; }

  void walk() { hero_->force("Walk"); }
  void alert() { sentries_[1].send("Alarm"); }
  void drain() { health_ = 1; }
  void grow() { hero_chart_.state("Fly"); }

  // An event that is refused in every frame, and one other among them.
  void pester(int frames) {
    for (int i = 0; i < frames; ++i) {
      hero_->send("Stop");
      if (i == frames / 2) hero_->send("Strike");
      frame();
    }
  }

  void reload(int times) {
    for (int i = 0; i < times; ++i) {
      gate_.emplace(scope_, sentry_chart_, "gate");
      frame();
    }
  }

  // Flips 2,000 more machines, all in each frame.
  void churn(int transitions) {
    constexpr int machines = 2000;
    for (int i = 0; i < machines; ++i)
      extras_.emplace_back(scope_, sentry_chart_, "extra/" + std::to_string(i));
    for (int round = 0; round < transitions / machines; ++round) {
      const ss::EventId event = sentry_chart_.event(round % 2 == 0 ? "Alarm" : "Relax");
      for (auto& extra : extras_) extra.send(event);
      frame();
    }
  }

 private:
  enum class Mood { calm, angry };
  struct Point {
    double x = 0;
    double y = 0;
  };

  bool refuse() {
    ++guard_runs_;
    return false;
  }

  ss::Scope& scope_;
  int guard_runs_ = 0;
  int health_ = 100;
  std::string title_ = "Sir";
  Mood mood_ = Mood::calm;
  bool armed_ = false;
  Point position_;
  const std::string essay_ = std::string(std::size_t{10} << 20U, 'x');
  ss::Chart<> sentry_chart_{"Sentry"};
  ss::Chart<World> hero_chart_{"Hero"};
  std::vector<ss::Machine<>> sentries_;
  std::vector<ss::Machine<>> extras_;
  std::optional<ss::Machine<>> gate_;
  std::optional<ss::Machine<World>> hero_;
};
