#include "server/export/text.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace statescope::exports {
namespace {

TEST(DecimalSeconds, IsExactToTheMicrosecond) {
  EXPECT_EQ(decimal_seconds(0), "0");
  EXPECT_EQ(decimal_seconds(0.000001), "0.000001");
  EXPECT_EQ(decimal_seconds(0.1 + 0.2), "0.3");
  EXPECT_EQ(decimal_seconds(100), "100");
  EXPECT_EQ(decimal_seconds(1798884000.016667), "1798884000.016667");
}

TEST(CsvField, QuotesOnlyWhatNeedsIt) {
  EXPECT_EQ(csv_field("enemy/7 a=b"), "enemy/7 a=b");
  EXPECT_EQ(csv_field(R"(a,"b")"), R"("a,""b""")");
  EXPECT_EQ(csv_field("a;=1"), R"("a;=1")");
}

TEST(CsvField, DisarmsFormulas) {
  for (const std::string text : {"=1", "+1", "-1", "@a", "\t=1", "\r=1", "  =1"}) {
    EXPECT_EQ(csv_field(text), "\"'" + text + '"');
  }
}

TEST(JsonString, EscapesQuotesAndControls) {
  EXPECT_EQ(json_string(std::string_view("\"\\\n\0\x7f", 5)), R"("\"\\\u000a\u0000\u007f")");
  EXPECT_EQ(json_string("敵 — ©"), R"("敵 — ©")");
}

TEST(JsonValue, IsValidJsonForEveryValue) {
  EXPECT_EQ(json_value({}), "null");
  EXPECT_EQ(json_value(false), "false");
  EXPECT_EQ(json_value(Vector{{0.5, std::nan(""), -HUGE_VAL}, 3}), R"([0.5,"NaN","-Infinity"])");
  EXPECT_EQ(json_value(Json{R"({"cut)"}), R"("{\"cut")");
}

TEST(ValueOf, MarksTextThatWasCut) {
  pb::Value value;
  value.set_text("long");
  value.set_truncated(true);
  EXPECT_EQ(json_value(value_of(value)), R"("long…")");
}

}  // namespace
}  // namespace statescope::exports
