#include <set>
#include <thread>

#include "tests/c/game.hpp"

namespace statescope::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

using CHandles = CGame;

void expect_stale_probe(statescope_probe probe) {
  const statescope_variant one{.type = STATESCOPE_NUMBER, .number = 1};
  const std::array statuses{statescope_report(probe, 1, nullptr, nullptr, 0),
                            statescope_report_path(probe, "Open", nullptr, nullptr, 0),
                            statescope_refuse(probe, "Push", STATESCOPE_DECLINED),
                            statescope_support(probe, STATESCOPE_POLLED),
                            statescope_expose(probe, "one", &one, nullptr),
                            statescope_store(probe, 0, &one),
                            statescope_record_values(probe),
                            statescope_end(probe),
                            statescope_probe_destroy(probe)};
  EXPECT_THAT(statuses, Each(STATESCOPE_STALE)) << probe;
  EXPECT_THAT(statescope_error(), HasSubstr("stale"));
  EXPECT_TRUE(statescope_may_step(probe));
}

TEST_F(CHandles, AReportHasItsEventFileAndLine) {
  statescope_tick_frame(scope, 0.25, 40);
  const int line = __LINE__ + 1;
  EXPECT_EQ(statescope_report(door, open, "Push", STATESCOPE_HERE), STATESCOPE_OK);
  const Row row = recorder->rows().at(0);
  EXPECT_EQ(row.line(), "front Closed>Open Push");
  EXPECT_EQ(row.time, Micros(250'000));
  EXPECT_EQ(row.frame, 40);
  EXPECT_THAT(row.step.file, EndsWith("handles_test.cpp"));
  EXPECT_EQ(row.step.line, line);
}

TEST_F(CHandles, ADestroyedProbeIsStaleThoughItsSlotIsUsedAgain) {
  EXPECT_EQ(statescope_probe_destroy(door), STATESCOPE_OK);
  const statescope_probe back = make("back");
  expect_stale_probe(door);
  EXPECT_THAT(recorder->lines(), ElementsAre("front ended", "back began Closed"));
  EXPECT_EQ(report(back, open), STATESCOPE_OK);
}

TEST_F(CHandles, AnyOtherNumberIsStale) {
  for (const std::uint64_t handle : {std::uint64_t{0}, scope, chart, ~std::uint64_t{0}})
    expect_stale_probe(handle);
  for (unsigned bit = 0; bit < 64; ++bit) expect_stale_probe(door ^ (std::uint64_t{1} << bit));
  EXPECT_EQ(statescope_tick(door, 1), STATESCOPE_STALE);
  EXPECT_EQ(statescope_probe_create(scope, "lost", 0, nullptr), 0);
  EXPECT_THAT(recorder->lines(), IsEmpty());
}

TEST_F(CHandles, AScopeTakesItsOwnChartsAndProbesWithIt) {
  const statescope_scope_options options{.url = "off"};
  const statescope_scope other = statescope_scope_create(&options);
  const statescope_chart others_chart = statescope_chart_create(other, "Lamp", nullptr);
  const statescope_probe lamp = statescope_probe_create(others_chart, "lamp", 0, nullptr);
  EXPECT_EQ(report(lamp, 0), STATESCOPE_OK);
  EXPECT_EQ(statescope_scope_destroy(other), STATESCOPE_OK);

  expect_stale_probe(lamp);
  EXPECT_EQ(statescope_probe_create(others_chart, "lamp", 0, nullptr), 0);
  EXPECT_EQ(statescope_chart_create(other, "Lamp", nullptr), 0);
  EXPECT_EQ(statescope_scope_destroy(other), STATESCOPE_STALE);
  EXPECT_EQ(statescope_recording(other), nullptr);
  EXPECT_FALSE(statescope_shutdown(other));
  EXPECT_EQ(report(door, open), STATESCOPE_OK);
}

TEST_F(CHandles, AWrongArgumentIsAStatusAndRecordsNothing) {
  const statescope_variant wide{.type = STATESCOPE_VECTOR, .size = 5};
  const statescope_variant untyped{};
  const std::array statuses{report(door, -1),
                            statescope_report_path(door, nullptr, nullptr, nullptr, 0),
                            statescope_refuse(door, "Push", 0),
                            statescope_support(door, 1024),
                            statescope_expose(door, "none", nullptr, nullptr),
                            statescope_expose(door, "wide", &wide, nullptr),
                            statescope_expose(door, "untyped", &untyped, nullptr),
                            statescope_store(door, -1, &wide)};
  EXPECT_THAT(statuses, Each(STATESCOPE_INVALID));
  EXPECT_FALSE(statescope_next_command(scope, nullptr));
  const statescope_shape shape{.states = {nullptr, 2}};
  EXPECT_EQ(statescope_chart_create(scope, "Broken", &shape), 0);
  EXPECT_THAT(statescope_error(), HasSubstr("NULL"));
  EXPECT_THAT(recorder->lines(), IsEmpty());
}

TEST_F(CHandles, ThreadsMakeUseAndDestroyProbesInParallel) {
  constexpr int each = 1200;
  std::array<std::vector<statescope_probe>, 3> made;
  {
    std::vector<std::jthread> threads;
    threads.reserve(made.size());
    for (auto& own : made) {
      threads.emplace_back([&] {
        for (int i = 0; i < each; ++i) {
          report(own.emplace_back(make("many")), open);
          if (i % 4 == 0) statescope_probe_destroy(own.back());
          if (i > 0) statescope_may_step(own.front());
        }
      });
    }
  }
  std::set<statescope_probe> distinct;
  for (const auto& own : made) distinct.insert(own.begin(), own.end());
  EXPECT_EQ(distinct.size(), made.size() * each);
  EXPECT_LT(*distinct.rbegin(), std::uint64_t{1} << 53U);
  EXPECT_EQ(std::ranges::count(recorder->lines(), "many Closed>Open"), made.size() * each);
}

TEST(CLog, IsKeptForTheGameToTake) {
  const statescope_scope_options options{.url = "gopher://nowhere", .keep_log = true};
  const statescope_scope scope = statescope_scope_create(&options);
  EXPECT_THAT(statescope_next_log(scope), HasSubstr("is not a URL"));
  EXPECT_EQ(statescope_next_log(scope), nullptr);

  for (int i = 0; i < 70; ++i) c::scopes.find(scope)->log.add("line");
  for (int i = 0; i < 64; ++i) EXPECT_STREQ(statescope_next_log(scope), "line");
  EXPECT_STREQ(statescope_next_log(scope), "6 lines of the log were dropped");
  statescope_scope_destroy(scope);
}

}  // namespace
}  // namespace statescope::test
