#include <thread>

#include "tests/c/game.hpp"

namespace statescope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CCommands : public CGame {
 protected:
  void deliver(Verb verb, std::string name = {}, Value value = {},
               std::vector<MachineId> machines = {MachineId{1}}) {
    recorder->inbox().deliver({.id = ++delivered_,
                               .deadline = Micros::max(),
                               .machines = std::move(machines),
                               .command = {verb, std::move(name), std::move(value), "qa"}});
  }

  bool next() { return statescope_next_command(scope, &command); }

  std::vector<Reason> reasons() {
    std::vector<Reason> all;
    for (const detail::Answer& answer : recorder->inbox().take_answers()) {
      for (const detail::Result& result : answer.results) all.push_back(result.outcome.reason);
    }
    return all;
  }

  statescope_command command{};

 private:
  std::uint64_t delivered_ = 0;
};

TEST_F(CCommands, WhatTheGameReportsBeforeTheNextCallIsTheCommandsOutcome) {
  deliver(Verb::send, "push", std::int64_t{3});
  deliver(Verb::force, "locked");
  ASSERT_TRUE(next());
  EXPECT_EQ(command.probe, door);
  EXPECT_EQ(command.user, static_cast<CGame*>(this));
  EXPECT_EQ(command.verb, STATESCOPE_SEND);
  EXPECT_EQ(command.index, 1);
  EXPECT_STREQ(command.name, "Push");
  EXPECT_STREQ(command.by, "qa");
  EXPECT_EQ(command.value.type, STATESCOPE_INTEGER);
  EXPECT_EQ(command.value.number, 3);
  report(door, open);
  EXPECT_THAT(reasons(), IsEmpty());

  ASSERT_TRUE(next());
  EXPECT_EQ(command.verb, STATESCOPE_FORCE);
  EXPECT_STREQ(command.name, "Shut/Locked");
  report(door, command.index);
  EXPECT_FALSE(next());
  report(door, closed);

  EXPECT_THAT(reasons(), ElementsAre(Reason::none, Reason::none));
  const std::vector<Row> rows = recorder->rows();
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].event, "Push");
  EXPECT_EQ(rows[0].by, "qa");
  EXPECT_EQ(rows[0].value, Value(std::int64_t{3}));
  EXPECT_EQ(rows[1].line(), "front Open>Shut/Locked by qa");
  EXPECT_EQ(rows[2].line(), "front Shut/Locked>Closed");
}

TEST_F(CCommands, OneThatChangesNothingIsRefusedWithItsReason) {
  for (const char* event : {"Knock", "Push", "Psuh"}) deliver(Verb::send, event);
  for (const char* state : {"Closed", "Shut", "Ajar"}) deliver(Verb::force, state);
  std::vector<int> indices;
  while (next()) {
    indices.push_back(command.index);
    if (command.index == 1) statescope_refuse(door, command.name, STATESCOPE_GUARDS_REFUSED);
  }
  EXPECT_THAT(indices, ElementsAre(0, 1, -1));
  EXPECT_THAT(reasons(), ElementsAre(Reason::declined, Reason::guards_refused, Reason::unknown_event,
                                     Reason::already_there, Reason::unsupported, Reason::unknown_state));
}

TEST_F(CCommands, AnUnlistedStateIsForcedByPathIfTheProbeSaysSo) {
  statescope_support(door, STATESCOPE_CAN_FORCE_PATH);
  deliver(Verb::force, "shut");
  ASSERT_TRUE(next());
  EXPECT_EQ(command.index, -1);
  statescope_report_path(door, command.name, nullptr, nullptr, 0);
  EXPECT_FALSE(next());
  EXPECT_THAT(recorder->lines(), ElementsAre("front Closed>Shut by qa"));
}

TEST_F(CCommands, EachMachineOfOneCommandComesInTurnAndMayDestroyAnother) {
  const statescope_probe back = make("back");
  const statescope_probe side = make("side");
  deliver(Verb::send, "Push", {}, {MachineId{1}, MachineId{2}, MachineId{3}});
  ASSERT_TRUE(next());
  report(door, open);
  statescope_probe_destroy(door);
  statescope_probe_destroy(back);
  EXPECT_STREQ(command.name, "Push");
  ASSERT_TRUE(next());
  EXPECT_EQ(command.probe, side);
  EXPECT_FALSE(next());
  EXPECT_THAT(reasons(), ElementsAre(Reason::none, Reason::ended, Reason::declined));
}

TEST_F(CCommands, DestroyingTheScopeInsideTheLoopAnswersEveryCommand) {
  deliver(Verb::force, "Open");
  deliver(Verb::send, "Push");
  ASSERT_TRUE(next());
  report(door, open);
  std::thread([&] { EXPECT_EQ(statescope_scope_destroy(scope), STATESCOPE_OK); }).join();
  EXPECT_FALSE(next());
  EXPECT_THAT(reasons(), ElementsAre(Reason::none, Reason::ended));

  recorder->rows();
  recorder->bookmark("later");
  EXPECT_EQ(recorder->rows().at(0).by, "");
}

TEST_F(CCommands, PausesAndStepsNeverReachTheGame) {
  deliver(Verb::pause);
  deliver(Verb::step);
  EXPECT_FALSE(next());
  EXPECT_TRUE(statescope_may_step(door));
  EXPECT_FALSE(statescope_may_step(door));
  deliver(Verb::resume);
  deliver(Verb::pause, {}, {}, {MachineId{}});
  EXPECT_FALSE(next());
  EXPECT_TRUE(statescope_paused(scope));
}

TEST_F(CCommands, StoredValuesAreRecordedWithTheNextReport) {
  statescope_variant health{.type = STATESCOPE_INTEGER, .integer = 10};
  std::string text = "oak";
  const statescope_variant wood{.type = STATESCOPE_TEXT, .text = text.c_str()};
  EXPECT_EQ(statescope_expose(door, "health", &health, nullptr), 0);
  EXPECT_EQ(statescope_expose(door, "wood", &wood, nullptr), 1);
  EXPECT_EQ(statescope_expose(door, "health", &health, nullptr), 0);
  text = "elm";
  health.integer = 7;
  EXPECT_EQ(statescope_store(door, 0, &health), STATESCOPE_OK);
  EXPECT_EQ(statescope_store(door, 0, &wood), STATESCOPE_INVALID);
  EXPECT_THAT(statescope_error(), HasSubstr("type"));
  EXPECT_EQ(statescope_store(door, 2, &health), STATESCOPE_INVALID);
  report(door, open);
  const std::vector<Row> rows = recorder->rows();
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].value, Value(std::int64_t{7}));
  EXPECT_EQ(rows[1].value, Value("oak"));
}

TEST_F(CCommands, OnlyASetThatFitsReachesTheGame) {
  const std::array moods{"Calm", "Angry"};
  const statescope_variant zero{.type = STATESCOPE_INTEGER};
  const statescope_variant origin{.type = STATESCOPE_VECTOR, .size = 3};
  const statescope_value_options ranged{.tunable = true, .max = 10};
  const statescope_value_options named{.tunable = true, .choices = {moods.data(), moods.size()}};
  statescope_expose(door, "fixed", &zero, nullptr);
  statescope_expose(door, "place", &origin, &ranged);
  statescope_expose(door, "mood", &zero, &named);
  deliver(Verb::set, "fixed", 1.0);
  deliver(Verb::set, "place", Vector{{1, 2}, 2});
  deliver(Verb::set, "place", Vector{{1, 2, 11}, 3});
  deliver(Verb::set, "place", Vector{{1, 2, 3}, 3});
  deliver(Verb::set, "mood", "angry");

  ASSERT_TRUE(next());
  EXPECT_EQ(command.verb, STATESCOPE_SET);
  EXPECT_EQ(command.index, 1);
  EXPECT_THAT(command.value.parts, ElementsAre(1, 2, 3, 0));
  ASSERT_TRUE(next());
  EXPECT_STREQ(command.name, "mood");
  EXPECT_EQ(command.value.integer, 1);
  EXPECT_FALSE(next());
  EXPECT_THAT(reasons(), ElementsAre(Reason::not_allowed, Reason::bad_value, Reason::bad_value, Reason::none,
                                     Reason::none));
  const Row last = recorder->rows().back();
  EXPECT_EQ(last.value, Value("Angry"));
  EXPECT_EQ(last.by, "qa");
}

TEST_F(CCommands, AWatchedProbeIsAskedForItsValuesInEachFrame) {
  statescope_variant angle{.type = STATESCOPE_NUMBER};
  statescope_expose(door, "angle", &angle, nullptr);
  make("without values");
  recorder->rows();
  recorder->inbox().set_watched({MachineId{2}, MachineId{1}, MachineId{9}});
  for (const double number : {0.5, 1.5}) {
    ASSERT_TRUE(next());
    EXPECT_EQ(command.verb, STATESCOPE_WATCH);
    angle.number = number;
    statescope_store(command.probe, 0, &angle);
    EXPECT_FALSE(next());
    EXPECT_EQ(recorder->rows().at(0).value, Value(number));
  }
}

}  // namespace
}  // namespace statescope::test
