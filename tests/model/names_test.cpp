#include "model/names.hpp"

#include <gtest/gtest.h>

#include "model/matcher.hpp"

namespace statescope::model {
namespace {

TEST(Names, GlobsMatchWholeNamesWhateverTheirCase) {
  EXPECT_TRUE(glob_matches("ENEMY/*", "enemy/12"));
  EXPECT_TRUE(glob_matches("*/1?", "a/b/12"));
  EXPECT_TRUE(glob_matches("?", "敵"));
  EXPECT_TRUE(glob_matches("a*b*", "ab"));
  EXPECT_FALSE(glob_matches("*??", "敵"));
  EXPECT_FALSE(glob_matches("enemy", "enemy/1"));
  EXPECT_FALSE(glob_matches("a*b", "abc"));
}

TEST(Names, AnIdPatternMatchesOnlyThatMachine) {
  EXPECT_TRUE(machine_matches("#7", MachineId{7}, "north"));
  EXPECT_FALSE(machine_matches("#7", MachineId{8}, "#7"));
  EXPECT_TRUE(machine_matches("#7a", MachineId{8}, "#7a"));
}

TEST(Names, RepairLeavesValidUtf8WithinTheLimit) {
  EXPECT_EQ(repaired("敵😀"), "敵😀");
  EXPECT_EQ(repaired("a\xFFz"), "a\uFFFDz");
  EXPECT_EQ(repaired("\xC0\x80"), "\uFFFD\uFFFD");
  EXPECT_EQ(repaired("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(repaired("\xE6\x95"), "\uFFFD\uFFFD");
  EXPECT_EQ(repaired("a敵敵", 6), "a敵");
}

TEST(Names, NearestLooksAtTheLastPartOfAPath) {
  Nearest nearest("wlak");
  EXPECT_EQ(nearest.hint(), "");
  for (const char* name : {"Idle", "Move/Walk", "Move/Run"}) nearest.consider(name);
  EXPECT_EQ(nearest.hint(), "; did you mean \"Move/Walk\"?");
}

class MatcherTest : public testing::Test {
 protected:
  MatcherTest() {
    const StateId idle = catalog.add_state(chart, {.name = "Idle"});
    const StateId move = catalog.add_state(chart, {.name = "Move"});
    const StateId run = catalog.add_state(chart, {.parent = move, .name = "Run"});
    const StateId fast = catalog.add_state(chart, {.parent = move, .name = "RunFast"});
    catalog.add_step({.chart = chart, .from = idle, .to = run, .event = catalog.add_event(chart, "Go")});
    catalog.add_step({.chart = chart, .from = run, .to = fast});
    catalog.add_step({.chart = chart, .from = fast, .to = run, .kept = StateId{}});
    catalog.add_step(
        {.chart = chart, .kind = Kind::refusal, .from = idle, .to = run, .reason = Reason::paused});
  }

  std::string passing(const Match& match) {
    Matcher matcher(match);
    std::string ids;
    for (std::uint32_t id = 1; id <= catalog.step_count(); ++id) {
      if (matcher.steps(catalog)[id] != 0) ids += std::to_string(id);
    }
    return ids;
  }

  Catalog catalog;
  ChartId chart = catalog.add_chart("Player");
};

TEST_F(MatcherTest, AStateStandsForItsDescendantsAndNotForLongerNames) {
  EXPECT_EQ(passing({.from = "move"}), "23");
  EXPECT_EQ(passing({.from = "Run"}), "2");
  EXPECT_EQ(passing({.state = "Idle"}), "14");
}

TEST_F(MatcherTest, EnteringIsMoreThanMovingWithin) {
  EXPECT_EQ(passing({.enters = "Move"}), "13");
  EXPECT_EQ(passing({.exits = "Move"}), "3");
}

TEST_F(MatcherTest, EveryFieldMustHold) {
  EXPECT_EQ(passing({.chart = "player", .event = "GO"}), "1");
  EXPECT_EQ(passing({.chart = "Enemy"}), "");
  EXPECT_EQ(passing({.kinds = {Kind::transition}, .to = "Run"}), "13");
  EXPECT_EQ(passing({.reason = Reason::paused}), "4");
}

}  // namespace
}  // namespace statescope::model
