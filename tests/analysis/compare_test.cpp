// Coverage, totals and diff, which compare and add up recordings.
#include <gmock/gmock.h>

#include "server/error.hpp"
#include "tests/analysis/workloads.hpp"

namespace statescope::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> differences(Game& a, Game& b, const std::string& kind = "") {
  const pb::Reply reply = analyse({a.view(), b.view()}, R"(diff { a { build: "1" } b { build: "2" } })");
  std::vector<std::string> all;
  for (const pb::Difference& difference : reply.diff().differences()) {
    if (kind.empty() || difference.kind() == kind) all.push_back(difference.message());
  }
  return all;
}

TEST(Coverage, AStateIsReachedIfItsChildIs) {
  Game game;
  const Slot hero = game.begin("hero", "Idle");
  game.add(hero, {.to = game.state("Arms/Ready"), .joined = true});
  EXPECT_EQ(analyse({game.view()}, "coverage {}").coverage().percent(), 100);
}

TEST(Coverage, MergesRecordingsByName) {
  Game opens("1");
  const EdgeId open = opens.edge("Shut", "Open", "Push", {.guard = "unlocked"});
  opens.state("Broken");
  opens.go(opens.begin("door", "Shut"), "Open", {.edge = open, .guards = {{open, true}}});
  Game refuses("1");
  refuses.edge("Broken", "Shut", "Mend");
  const EdgeId refused = refuses.edge("Shut", "Open", "Push", {.guard = "unlocked"});
  refuses.add(refuses.begin("door", "Shut"),
              {.kind = Kind::refusal, .reason = Reason::guards_refused, .guards = {{refused, false}}});
  Game other("2");
  other.begin("door", "Broken");
  const std::vector views{opens.view(), refuses.view(), other.view()};

  EXPECT_DOUBLE_EQ(analyse(views, "coverage {}").coverage().percent(), 100.0 * 4 / 6);
  const pb::ChartCoverage merged =
      analyse(views, R"(coverage { among { build: "1" } })").coverage().charts(0);
  EXPECT_EQ(merged.of_states().ShortDebugString(), "covered: 2 total: 3");
  EXPECT_EQ(merged.of_edges().ShortDebugString(), "covered: 1 total: 2");
  EXPECT_EQ(merged.of_guards().ShortDebugString(), "covered: 2 total: 2");
  EXPECT_THROW(analyse(views, R"(coverage { among { build: "3" } })"), Error);
  EXPECT_THROW(analyse(views, R"(coverage { chart: "Enemi" })"), Error);
}

TEST(Totals, AddUpStaysAndFindingsOfABuild) {
  std::array<Game, 2> games{Game("1"), Game("1")};
  for (int i = 0; i < 2; ++i) {
    games[i].state("Down", {.limit = 1s});
    const Slot slot = games[i].begin("enemy/" + std::to_string(i), "Down");
    games[i].wait(2 + 4 * i);
    games[i].go(slot, "Idle");
  }
  const std::vector views{games[0].view(), games[1].view()};
  const pb::StateTotal down = analyse(views, R"(totals { among { build: "1" } })").totals().states(0);
  EXPECT_EQ(down.total(), 8);
  EXPECT_EQ(down.mean(), 4);
  EXPECT_EQ(down.longest_machine() + " in " + down.longest_recording(), "enemy/1 in 1");
  const pb::FindingsReply found = analyse(views, R"(findings { among { build: "1" } })").findings();
  ASSERT_EQ(found.findings_size(), 1);
  EXPECT_EQ(found.findings(0).recordings(), 2);
}

TEST(Diff, TellsChartsEdgesTimesAndTheFirstParting) {
  Game a("1");
  Game b("2");
  a.edge("Red", "Green", "", {.after = 1s});
  b.edge("Red", "Green", "", {.after = 2s});
  for (Game* game : {&a, &b}) {
    const Slot north = game->begin("north", "Red");
    for (int i = 0; i < 4; ++i) {
      game->wait(game == &a ? 1 : 2);
      game->go(north, "Green", {.edge = EdgeId{1}});
      game->go(north, i == 3 && game == &b ? "Dark" : "Red");
    }
  }
  EXPECT_THAT(
      differences(a, b),
      ElementsAre("state Dark is only in B", "the timer of Red -> Green on a timer went from 1 s to 2 s",
                  "Green -> Dark was taken 1 time in B, and never in A",
                  "the mean stay in Red went from 1 s (4 stays) to 2 s (4 stays)",
                  "north parts after 8 steps: in A Green -> Red at 4 s, in B Green -> Dark at 8 s"));
}

TEST(Diff, AShorterRunDoesNotPartButAStuckMachineDoes) {
  Game whole("1");
  Game shorter("2");
  Game stuck("2");
  play_crowd(whole, {.machines = 100, .transitions = 200'000});
  play_crowd(shorter, {.machines = 100, .transitions = 100'000});
  EXPECT_THAT(differences(whole, shorter), IsEmpty());

  Game going("1");
  for (Game* game : {&going, &stuck}) {
    const Slot slot = game->begin("north", "Red");
    game->wait(1);
    if (game == &going) game->go(slot, "Green");
    game->wait(5);
  }
  EXPECT_THAT(differences(going, stuck, "parting"),
              ElementsAre("north parts after 1 step: in A Red -> Green at 1 s, in B nothing more"));
}

TEST(Diff, AnotherSeedIsNoShiftInTime) {
  Game a("1");
  Game b("2");
  play(a, {.waits = Waits::log_normal, .machines = 20, .seed = 1});
  play(b, {.waits = Waits::log_normal, .machines = 20, .seed = 2});
  EXPECT_THAT(differences(a, b, "time"), IsEmpty());
  EXPECT_EQ(differences(a, b, "parting").size(), 20);
}

}  // namespace
}  // namespace statescope::test
