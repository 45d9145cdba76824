// Owners that move, callbacks that destroy, and what a restore or a new life must put right.
#include <gmock/gmock.h>

#include "statescope/coordinator.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

struct Unit {
  Unit(Scope& scope, const Chart<Unit>& chart, int number)
      : health(number), brain(scope, chart, *this, std::to_string(number)) {
    brain.expose(Exposed("health", &health).tunable());
    brain.expose(Exposed("twice", this, [](const Unit& unit) { return 2 * unit.health; }));
  }
  int health;
  Machine<Unit> brain;
};

TEST(Lifetimes, ValuesFollowAnOwnerThatMovesAndAnErasedOneHarmsNoSurvivor) {
  Recorder scope;
  Chart<Unit> chart("Unit");
  chart.state("Alive").on_exit([](Unit& unit) { unit.health = 0; });
  std::vector<Unit> units;
  for (int number = 1; number <= 9; ++number)
    units.emplace_back(scope, chart, number);  // NOLINT(performance-*)
  units.erase(units.begin());
  EXPECT_EQ(units[0].health, 2);
  EXPECT_TRUE(scope.command("2", Verb::set, "health", 20.0).outcome);
  EXPECT_EQ(units[0].health, 20);
  EXPECT_THAT(scope.lines(), Contains("2 value twice=40 by qa"));
}

TEST(Lifetimes, PostedEventsAreRolledBackAndRefusedOnceStopped) {
  Recorder scope;
  Chart<> chart("Counter");
  int count = 0;
  chart.state("On").on("Add").then([&] { ++count; });
  Machine machine(scope, chart, "m");
  Checkpoint before;
  machine.post("Add");
  machine.save(before);
  machine.post("Add");
  machine.restore(before);
  machine.update(0.1);
  EXPECT_EQ(count, 1);
  machine.stop();
  EXPECT_EQ(machine.post("Add").reason, Reason::ended);
}

TEST(Lifetimes, AChartThatKeepsGrowingLetsGoOfItsEarlierTables) {
  Recorder scope;
  Chart<> chart("Growing");
  const auto copies = std::make_shared<int>();
  chart.state("First").on_enter([copies] {});
  Machine machine(scope, chart, "m");
  const std::string_view first = machine.state();
  for (int i = 0; i < 50; ++i) ASSERT_TRUE(machine.force(chart.state(std::to_string(i)).id()));
  EXPECT_LT(copies.use_count(), 5);
  EXPECT_EQ(first, "First");
}

struct Mood : Bidder {
  using Bidder::Bidder;
  double bid(std::string_view /*trigger*/, const Payload& /*data*/) override { return 1; }
  void exit() override { on_exit(); }
  std::function<void()> on_exit = [] {};
};

TEST(Lifetimes, ACoordinatorIsRightAfterARestoreAndAReset) {
  Recorder scope;
  Coordinator crate(scope, CoordinatorChart("Crate", {.start_up = "Quiet"}), "crate");
  Mood quiet("Quiet");
  Mood noisy("Noisy");
  int exits = 0;
  quiet.on_exit = [&] { ++exits; };
  crate.add(quiet);
  crate.add(noisy);
  Checkpoint before;
  crate.save(before);
  crate.send("Bump");
  crate.restore(before);
  crate.send("Bump");
  EXPECT_EQ(exits, 2);
  crate.reset();
  EXPECT_THAT(crate.states(), ElementsAre("Quiet"));
}

TEST(Lifetimes, AStateMayDestroyItsCoordinatorAsItExits) {
  Recorder scope;
  auto crate =
      std::make_unique<Coordinator>(scope, CoordinatorChart("Crate", {.start_up = "Quiet"}), "crate");
  Mood quiet("Quiet");
  quiet.on_exit = [&] { crate.reset(); };
  crate->add(quiet);
  crate->remove(quiet);
  EXPECT_EQ(scope.lines().back(), "crate ended");
}

}  // namespace
}  // namespace statescope::test
