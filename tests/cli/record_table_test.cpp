#include "clients/cli/record_table.hpp"

#include <gtest/gtest.h>

namespace statescope::cli {
namespace {

pb::Record record(pb::Kind kind, const char* event, double time) {
  pb::Record made;
  made.set_machine_id(1);
  made.set_kind(kind);
  made.set_event(event);
  made.set_time(time);
  made.set_until(time);
  made.set_count(1);
  return made;
}

TEST(RepeatFolder, HoldsRepeatsUntilTheMachineChanges) {
  RepeatFolder folder;
  EXPECT_EQ(folder.take(record(pb::KIND_REFUSAL, "Tick", 0)).size(), 1U);
  EXPECT_TRUE(folder.take(record(pb::KIND_REFUSAL, "Tick", 1)).empty());
  EXPECT_EQ(folder.take(record(pb::KIND_REFUSAL, "Rare", 1)).size(), 1U);
  EXPECT_TRUE(folder.take(record(pb::KIND_REFUSAL, "Tick", 2)).empty());

  const auto rows = folder.take(record(pb::KIND_TRANSITION, "Go", 3));
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].count(), 2U);
  EXPECT_EQ(rows[0].time(), 1);
  EXPECT_EQ(rows[0].until(), 2);
  EXPECT_EQ(rows[1].event(), "Go");
}

TEST(RepeatFolder, ShowsRepeatsEveryFewSecondsAndForgetsThoseThatStop) {
  RepeatFolder folder;
  const pb::Record tick = record(pb::KIND_REFUSAL, "Tick", 0);
  EXPECT_EQ(folder.take(tick).size(), 1U);
  EXPECT_TRUE(folder.take(tick).empty());
  EXPECT_TRUE(folder.due(1).empty());
  EXPECT_EQ(folder.due(10).size(), 1U);
  EXPECT_TRUE(folder.due(20).empty());
  EXPECT_EQ(folder.take(tick).size(), 1U);
}

TEST(RepeatFolder, NeverHoldsTheOutcomeOfACommand) {
  RepeatFolder folder;
  pb::Record pressed = record(pb::KIND_REFUSAL, "RedButton", 0);
  pressed.set_by("cli");
  EXPECT_EQ(folder.take(pressed).size(), 1U);
  EXPECT_EQ(folder.take(pressed).size(), 1U);
}

TEST(DisplayWidth, CountsTerminalCells) {
  EXPECT_EQ(display_width("door"), 4U);
  EXPECT_EQ(display_width("敵🎮"), 4U);
  EXPECT_EQ(display_width("e\u0301é"), 2U);
}

}  // namespace
}  // namespace statescope::cli
