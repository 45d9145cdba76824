#include "clients/cli/parse.hpp"

#include <gtest/gtest.h>

#include "clients/cli/failure.hpp"

namespace statescope::cli {
namespace {

TEST(ParseSeconds, ReadsTimesAsPeopleTypeThem) {
  for (const char* text : {"90", "90s", " 90 S ", "90.0", "9e1", "90000ms", "1:30", "01:30", "0:01:30",
                           "1.5m", "1m30s", "1 min 30 sec", "0.025h", "90000000us", "90\r\n"}) {
    EXPECT_DOUBLE_EQ(parse_seconds(text), 90) << text;
  }
  EXPECT_DOUBLE_EQ(parse_seconds(".25"), 0.25);
  EXPECT_DOUBLE_EQ(parse_seconds("1:02:03.5"), 3723.5);
}

TEST(ParseSeconds, RefusesWhatIsNoTime) {
  for (const char* text : {"", " ", "s", "-1", "-0:30", "1,5", "1:", ":30", "1:75", "1:2:3:4", "1m30",
                           "5 moons", "nan", "inf", "1e30", "1.2.3"}) {
    EXPECT_THROW(static_cast<void>(parse_seconds(text)), Failure) << text;
  }
}

TEST(ParseCount, KeepsToItsLimits) {
  EXPECT_EQ(parse_count("65535", 0, 65535), 65535U);
  for (const char* text : {"0", "65536", "-1", "1.5", "", "1x"}) {
    EXPECT_THROW(static_cast<void>(parse_count(text, 1, 65535)), Failure) << text;
  }
}

TEST(ParseWord, IgnoresCaseAndSeparators) {
  for (const char* text : {"already there", "already-there", "ALREADY_THERE"}) {
    EXPECT_EQ(parse_reason(text), pb::REASON_ALREADY_THERE);
  }
  EXPECT_EQ(parse_action("pause-all"), pb::Breakpoint::ACTION_PAUSE_ALL);
  EXPECT_THROW(static_cast<void>(parse_kind("")), Failure);
}

TEST(ParseCondition, ReadsEachOperatorAndType) {
  EXPECT_EQ(describe(parse_condition("health<20")), "health < 20");
  EXPECT_EQ(describe(parse_condition(" hit points >= -0.5 ")), "hit points >= -0.5");
  EXPECT_EQ(describe(parse_condition("armed = True")), "armed == true");
  EXPECT_EQ(describe(parse_condition("mood != 'very angry'")), R"(mood != "very angry")");
  for (const char* text : {"health", "health <", "< 20", "health =< 20"}) {
    EXPECT_THROW(static_cast<void>(parse_condition(text)), Failure) << text;
  }
}

TEST(SettingJson, FollowsTheTypeOfTheValue) {
  pb::ValueDef value;
  EXPECT_EQ(setting_json(".5", &value), "0.5");
  EXPECT_EQ(setting_json("fast", &value), R"("fast")");
  EXPECT_EQ(setting_json("9007199254740993", nullptr), "9007199254740993");
  value.set_edge(1);
  EXPECT_EQ(setting_json("250ms", &value), "0.25");
  value.set_edge(0);
  value.set_type(pb::VALUE_TYPE_TEXT);
  EXPECT_EQ(setting_json("007", &value), R"("007")");
  EXPECT_EQ(setting_json(R"("Bob")", &value), R"("Bob")");
  value.set_type(pb::VALUE_TYPE_VECTOR);
  for (const char* text : {"1,-2.5", "1 -2.5", "(1, -2.5)", "[1,-2.5]"})
    EXPECT_EQ(setting_json(text, &value), "[1,-2.5]");
}

}  // namespace
}  // namespace statescope::cli
