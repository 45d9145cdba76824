#include <gmock/gmock.h>

#include "model/limits.hpp"
#include "server/store/recording.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

using testing::HasSubstr;

class BuilderTest : public testing::Test {
 protected:
  // The reason, after checking that nothing has changed.
  std::string refusal(const std::string& bytes) {
    const std::uint64_t version = builder->view().version();
    try {
      builder->take(bytes);
    } catch (const model::Malformed& wrong) {
      EXPECT_EQ(builder->view().version(), version);
      return wrong.what();
    }
    return "taken";
  }
  std::string refusal(const pb::GameMessage& message) { return refusal(message.SerializeAsString()); }

  static pb::GameMessage report(const std::string& entries, const std::string& position = "null") {
    return parse<pb::GameMessage>(R"({"report": {"position": )" + position + R"(, "entries": [)" + entries +
                                  "]}}");
  }

  void resume() {
    builder->commit();
    builder.reset();
    builder.emplace(store::Recording::open(path, store::Access::write));
  }

  std::string states() { return states_at(builder->view(), builder->view().end()); }

  TempFolder folder;
  std::filesystem::path path = folder / "run.statescope";
  std::optional<ingest::Builder> builder{std::in_place, path, hello().hello()};
};

TEST_F(BuilderTest, IgnoresRepeatsAndTakesTheNewPartOfAnOverlap) {
  const Line north = begin(1, 1, "north");
  builder->take(catalog());
  builder->take(batch(0, 1, {north, {1, Does::green_orange}}));
  resume();
  builder->take(catalog());
  builder->take(batch(0, 1, {north}));
  builder->take(batch(0, 1, {north, {1, Does::green_orange}, {1, Does::orange_red}}));
  EXPECT_EQ(states(), "north Red");
  EXPECT_EQ(builder->view().info().transitions(), 2);
}

TEST_F(BuilderTest, AWrongMessageChangesNothing) {
  builder->take(catalog());
  builder->take(batch(0, 5, {begin(1, 1, "north")}));
  EXPECT_THAT(refusal("\xFF\xFF\xFF"), HasSubstr("not a GameMessage"));
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  EXPECT_THAT(refusal(batch(2, 6, {{1, Does::green_red}})), HasSubstr("the next is 1"));
  EXPECT_THAT(refusal(batch(1, 4, {{1, Does::green_red}})), HasSubstr("back in time"));
  EXPECT_THAT(refusal(batch(1, 6, {{1, Does::green_red}, {2, Does::green_red}})), HasSubstr("no machine"));
  EXPECT_THAT(refusal(batch(1, 6, {{1, Does::green_red}, {1, Does{99}}})), HasSubstr("not defined"));
  EXPECT_THAT(refusal(goodbye(7)), HasSubstr("only 1 have arrived"));
  EXPECT_THAT(refusal(report(R"({"machine": "door", "to": "Open"})")), HasSubstr("uses Catalog and Batch"));
  EXPECT_THAT(refusal(parse<pb::GameMessage>(R"({"snapshot": {"position": 9, "time": 4}})")),
              HasSubstr("time"));
  EXPECT_NE(
      refusal(parse<pb::GameMessage>(
          R"({"catalog": {"charts": [{"id": 2, "name": "Door"}], "states": [{"chart": 3, "id": 1}]}})")),
      "taken");
  EXPECT_EQ(builder->view().catalog().chart_count(), 1);
  builder->take(batch(1, 6, {{1, Does::green_red}}));
  EXPECT_EQ(states(), "north Red");
}

TEST_F(BuilderTest, AnAbruptEndCanBeResumedAndACleanOneCannot) {
  builder->take(catalog());
  builder->close();
  EXPECT_EQ(builder->view().info().ended(), "abrupt");
  resume();
  EXPECT_FALSE(builder->view().info().has_ended());
  builder->take(batch(0, 1, {begin(1, 1, "north")}));
  builder->take(goodbye(1));
  builder->close();
  resume();
  EXPECT_EQ(builder->view().info().ended(), "clean");
  EXPECT_THAT(refusal(batch(1, 2, {{1, Does::green_red}})), HasSubstr("has ended"));
}

TEST_F(BuilderTest, TheTokenStaysOutOfTheFile) {
  pb::Hello with_token = hello().hello();
  with_token.set_token("open-sesame");
  ingest::Builder(folder / "other", with_token).close();
  EXPECT_THAT(read_file(folder / "other"), HasSubstr("run-0001"));
  EXPECT_THAT(read_file(folder / "other"), testing::Not(HasSubstr("open-sesame")));
}

TEST_F(BuilderTest, ReportsMakeUpChartsSlotsAndSteps) {
  builder->take(report(R"({"machine": "a", "chart": "Door", "to": "Shut/Locked", "time": 1},
                          {"machine": "b", "chart": "Door", "to": "Open", "time": 1},
                          {"machine": "a", "to": "open", "event": "Key", "time": 2},
                          {"machine": "a", "kind": "KIND_VALUE", "text": "hp", "value": {"number": 3}, "time": 2},
                          {"machine": "b", "kind": "KIND_ENDED", "time": 2},
                          {"kind": "KIND_BOOKMARK", "text": "level loaded", "time": 2.5})",
                       "0"));
  EXPECT_EQ(states(), "a Open");
  EXPECT_THAT(builder->view().catalog().chart(ChartId{1}).paths,
              testing::ElementsAre("Shut", "Shut/Locked", "Open"));
  EXPECT_EQ(builder->view().time(), Micros(2'500'000));
  const std::uint32_t steps = builder->view().catalog().step_count();

  resume();
  builder->take(report(R"({"kind": "KIND_BOOKMARK", "text": "a repeat"},
                          {"machine": "b", "chart": "Door", "to": "Open", "time": 3})",
                       "5"));
  const store::View view = builder->view();
  EXPECT_EQ(view.end(), 7);
  EXPECT_EQ(view.catalog().step_count(), steps);
  EXPECT_EQ(view.life(MachineId{3}).value().slot, 2);
  EXPECT_EQ(view.states_before(7).facts(1).values.size(), 1);
}

TEST_F(BuilderTest, AReportCanBeginInSeveralLeavesAndSayWhichGaveWay) {
  builder->take(report(R"({"machine": "hero", "to": "Legs/Idle"},
                          {"machine": "hero", "kind": "KIND_BEGAN", "to": "Arms/Idle"},
                          {"machine": "hero", "from": "Arms/Idle", "to": "Arms/Aim"})"));
  EXPECT_EQ(states(), "hero Legs/Idle Arms/Aim");
}

TEST_F(BuilderTest, AWrongReportChangesNothingAndNamesItsEntry) {
  builder->take(report(R"({"machine": "a", "to": "Open", "time": 5})"));
  EXPECT_THAT(refusal(report(
                  R"({"machine": "b", "to": "New", "time": 5}, {"machine": "a", "to": "Shut", "time": 4})")),
              HasSubstr("entry 1: its time is before"));
  EXPECT_THAT(refusal(report(R"({"machine": "c", "kind": "KIND_ENDED"})")), HasSubstr("first entry"));
  EXPECT_THAT(refusal(report(R"({"machine": "a", "to": "Shut", "time": "NaN"})")), HasSubstr("time must be"));
  EXPECT_THAT(refusal(catalog()), HasSubstr("uses Report"));
  builder->take(report(R"({"machine": "b", "to": "New", "time": 6})"));
  EXPECT_EQ(states(), "a Open, b New");
}

}  // namespace
}  // namespace statescope::test
