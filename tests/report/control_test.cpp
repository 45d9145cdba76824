#include <gmock/gmock.h>

#include "tests/report/door.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {
namespace {

using detail::Breakpoint;
using testing::ElementsAre;

class Control : public testing::Test {
 protected:
  Control() {
    for (Door* door : {&front, &back}) {
      door->probe.allow_pause();
      door->probe.expose(Exposed("wear", &wear));
      door->set_state(DoorState::closed);
    }
    scope.rows();
  }

  void break_on(const Breakpoint& breakpoint) {
    scope.inbox().set_breakpoints({breakpoint});
    scope.poll();
  }

  static detail::RemoteCommand push(std::uint64_t id, Micros deadline = Micros::max()) {
    return {.id = id, .deadline = deadline, .machines = {MachineId{1}}, .command = {Verb::send, "Push"}};
  }

  float wear = 0;
  std::vector<bool> hook_calls;
  Recorder scope{{.on_pause = [this](bool paused) { hook_calls.push_back(paused); }}};
  ProbeChart chart = door_chart(scope);
  Door front{chart, "front"};
  Door back{chart, "back"};
};

TEST_F(Control, ARepeatedCommandRunsOnceAndIsAnsweredAgain) {
  scope.inbox().deliver(push(9));
  scope.inbox().deliver(push(9));
  scope.poll();
  scope.inbox().deliver(push(9));
  scope.poll();
  EXPECT_THAT(scope.lines(), ElementsAre("front Closed>Open Push"));
  EXPECT_EQ(scope.inbox().take_answers().size(), 2);
}

TEST_F(Control, AnExpiredCommandNeverRuns) {
  scope.inbox().deliver(push(9, Micros(1)));
  scope.poll();
  EXPECT_EQ(scope.inbox().take_answers().at(0).results.at(0).outcome.reason, Reason::expired);
  EXPECT_EQ(front.state, DoorState::closed);
}

TEST_F(Control, TheQueueOfCommandsIsBounded) {
  for (std::uint64_t id = 0; id <= detail::Inbox::max_waiting; ++id) scope.inbox().deliver(push(id));
  EXPECT_EQ(scope.inbox().take_answers().at(0).results.at(0).outcome.reason, Reason::queue_full);
}

TEST_F(Control, APausedMachineTakesOneStepForEachCommand) {
  EXPECT_EQ(scope.command("front", Verb::step).outcome.reason, Reason::not_paused);
  EXPECT_TRUE(scope.command("front", Verb::pause).outcome);
  EXPECT_FALSE(front.probe.may_step());
  EXPECT_TRUE(back.probe.may_step());
  EXPECT_TRUE(scope.command("front", Verb::step).outcome);
  EXPECT_TRUE(front.probe.may_step());
  EXPECT_FALSE(front.probe.may_step());
  EXPECT_TRUE(scope.command("front", Verb::resume).outcome);
  EXPECT_TRUE(front.probe.may_step());
}

TEST_F(Control, APausedGameStepsOneFrame) {
  EXPECT_TRUE(scope.command("", Verb::pause).outcome);
  EXPECT_FALSE(back.probe.may_step());
  EXPECT_TRUE(scope.command("", Verb::step).outcome);
  EXPECT_TRUE(back.probe.may_step());
  scope.poll();
  EXPECT_TRUE(scope.paused());
  EXPECT_TRUE(scope.command("", Verb::resume).outcome);
  EXPECT_EQ(scope.command("", Verb::resume).outcome.reason, Reason::not_paused);
}

TEST_F(Control, ABreakpointStopsOnlyItsMachineFromItsHitCountOn) {
  break_on({.id = 4, .match = {.machine = "fr*", .enters = "Open"}, .hit_count = 2});
  back.handle("Push");
  front.handle("Push");
  front.handle("Push");
  EXPECT_TRUE(front.probe.may_step());
  scope.rows();
  front.handle("Push");
  EXPECT_FALSE(front.probe.may_step());
  EXPECT_TRUE(back.probe.may_step());
  EXPECT_THAT(scope.lines(),
              ElementsAre("front Closed>Open", "front break breakpoint 4: fr* enters Open", "front paused"));
}

TEST_F(Control, ABreakpointsConditionSeesTheValueAtThatRecord) {
  break_on({.id = 1, .condition = {{"wear", Breakpoint::Op::equal, 0.1}}});
  front.handle("Push");
  EXPECT_TRUE(front.probe.may_step());
  wear = 0.1F;
  front.handle("Push");
  EXPECT_FALSE(front.probe.may_step());
}

TEST_F(Control, AConditionTellsLargeWholeNumbersApart) {
  int seed = 123'456'792;
  front.probe.expose(Exposed("seed", &seed));
  for (const Value& wanted : {Value(123'456'789.0), Value(std::int64_t{123'456'789})}) {
    break_on({.id = 1, .condition = {{"seed", Breakpoint::Op::equal, wanted}}});
    front.handle("Push");
    EXPECT_TRUE(front.probe.may_step());
  }
  seed = 123'456'789;
  front.handle("Push");
  EXPECT_FALSE(front.probe.may_step());
}

TEST_F(Control, ABreakpointWithAReusedIdCountsItsOwnHits) {
  break_on({.id = 1, .hit_count = 9});
  front.handle("Push");
  break_on({.id = 1, .hit_count = 2});
  front.handle("Push");
  EXPECT_TRUE(front.probe.may_step());
  front.handle("Push");
  EXPECT_FALSE(front.probe.may_step());
}

TEST_F(Control, NothingStaysFrozenOrArmedAfterTheServerHasGone) {
  scope.command("back", Verb::pause);
  break_on({.id = 1, .action = Breakpoint::Action::hook});
  front.handle("Push");
  EXPECT_TRUE(scope.paused());
  scope.inbox().disconnect();
  scope.poll();
  front.handle("Push");
  EXPECT_TRUE(front.probe.may_step());
  EXPECT_TRUE(back.probe.may_step());
  EXPECT_THAT(hook_calls, ElementsAre(true, false));
}

TEST_F(Control, ATrapWithNoDebuggerOnlyLeavesARecord) {
  break_on({.id = 1, .action = Breakpoint::Action::trap});
  front.handle("Push");
  EXPECT_THAT(scope.logged(), ElementsAre("breakpoint 1: any machine was hit, and no debugger is attached"));
  EXPECT_TRUE(front.probe.may_step());
}

}  // namespace
}  // namespace statescope::test
