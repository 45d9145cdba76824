#include <gmock/gmock.h>

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <thread>

#include "tests/report/door.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Probe, RecordsAHandWrittenSwitchWithFileAndLine) {
  Recorder scope;
  {
    Door door(door_chart(scope), "front");
    door.set_state(DoorState::closed);
    scope.frame(0.25);
    door.handle("Push");
    door.set_state(DoorState::open);
    door.probe.refuse("Kick");
  }
  const std::vector<Row> rows = scope.rows();
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].line(), "front began Closed");
  EXPECT_EQ(rows[0].time, 0ms);
  EXPECT_EQ(rows[1].line(), "front Closed>Open");
  EXPECT_EQ(rows[1].time, 250ms);
  EXPECT_EQ(rows[1].frame, 1);
  EXPECT_THAT(rows[1].step.file, EndsWith("door.hpp"));
  EXPECT_EQ(rows[2].line(), "front refusal Open Kick (no transition)");
  EXPECT_EQ(rows[3].line(), "front ended");
}

TEST(Probe, CommandsGoThroughTheGamesOwnCodeAndAreRecordedWithTheirSender) {
  Recorder scope;
  Door door(door_chart(scope), "front");
  door.set_state(DoorState::closed);

  EXPECT_THAT(scope.command("front", Verb::send, "push").states, ElementsAre("Open"));
  EXPECT_TRUE(scope.command("front", Verb::force, "locked").outcome);
  EXPECT_EQ(door.state, DoorState::locked);
  EXPECT_EQ(scope.command("front", Verb::force, "Locked").outcome.reason, Reason::already_there);
  EXPECT_EQ(scope.command("front", Verb::send, "Push").outcome.reason, Reason::declined);
  EXPECT_THAT(scope.command("front", Verb::force, "Opn").outcome.message,
              HasSubstr("did you mean \"Open\"?"));
  EXPECT_EQ(scope.command("front", Verb::pause).outcome.reason, Reason::unsupported);
  EXPECT_THAT(scope.lines(),
              ElementsAre("front began Closed", "front Closed>Open Push by qa", "front Open>Locked by qa",
                          "front refusal Locked force Locked (already there) by qa",
                          "front refusal Locked send Push (declined) by qa",
                          "front refusal Locked force Opn (unknown state) by qa",
                          "front refusal Locked pause (unsupported) by qa"));
}

TEST(Probe, TakesNestedPathsAndParallelRegions) {
  Recorder scope;
  Probe probe(ProbeChart(scope, "Player", {.parallel = {"Alive"}}), "p");
  for (const char* path : {"Alive/Legs/Idle", "Alive/Arms/Aim", "alive/legs/Run"}) probe.report(path);
  EXPECT_THAT(scope.states("p"), ElementsAre("Alive/Arms/Aim", "Alive/Legs/Run"));
  scope.rows();
  probe.report("Dead", "Shot");
  EXPECT_THAT(scope.lines(), ElementsAre("p Alive/Arms/Aim>Dead Shot", "+p Alive/Legs/Run> Shot"));
  EXPECT_THAT(scope.states("p"), ElementsAre("Dead"));
}

TEST(Probe, MayBeDestroyedByItsOwnHandlerAndThenAnswersThatItEnded) {
  Recorder scope;
  auto probe = std::make_unique<Probe>(ProbeChart(scope, "Crate"), "crate");
  probe->on_send([&](std::string_view, const Value&) { probe.reset(); });
  probe->report("Whole");
  scope.command("crate", Verb::send, "Smash");
  EXPECT_EQ(scope.command("crate", Verb::send, "Smash").outcome.reason, Reason::ended);
  EXPECT_THAT(scope.lines(), ElementsAre("crate began Whole", "crate ended by qa"));
}

TEST(Probe, OutlivesItsScope) {
  auto scope = std::make_unique<Recorder>();
  Door door(door_chart(*scope), "front");
  door.set_state(DoorState::closed);
  scope.reset();
  door.handle("Push");
  EXPECT_EQ(door.state, DoorState::open);
}

TEST(Probe, InvalidUtf8IsRepairedAtTheSource) {
  Recorder scope;
  Probe probe(ProbeChart(scope, "\xFF"), "a\xC3");
  probe.report("敵\x80");
  EXPECT_THAT(scope.lines(), ElementsAre("a\uFFFD began 敵\uFFFD"));
}

TEST(Probe, AGameThatNeverTicksGetsTheSteadyClock) {
  Recorder scope;
  Probe probe(ProbeChart(scope, "Chart"), "p");
  probe.report("A");
  std::this_thread::sleep_for(2ms);
  probe.report("B");
  const std::vector<Row> rows = scope.rows();
  EXPECT_GT(rows.at(1).time, rows.at(0).time);
}

TEST(Probe, MutedFramesLeaveOneRewindForTheNetChange) {
  Recorder scope;
  const ProbeChart chart(scope, "Chart");
  Probe moves(chart, "moves");
  Probe returns(chart, "returns");
  moves.report("A");
  returns.report("A");
  scope.frame(1s);
  scope.rows();
  scope.mute();
  for (const char* state : {"B", "C", "A"}) {
    scope.frame(1s);
    returns.report(state);
    if (*state != 'A') moves.report(state);
  }
  EXPECT_THAT(scope.lines(), IsEmpty());
  scope.unmute();
  const std::vector<Row> rows = scope.rows();
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].line(), "moves rewind A>C");
  EXPECT_EQ(rows[0].time, 1s);
}

struct Toggle {};

struct LampDef : boost::msm::front::state_machine_def<LampDef> {
  template <int Index>
  struct Reported : boost::msm::front::state<> {
    template <class Event, class Lamp>
    void on_entry(const Event& /*event*/, Lamp& lamp) {
      lamp.probe->report(Index);
    }
  };
  using Off = Reported<0>;
  using On = Reported<1>;
  using initial_state = Off;
  using transition_table = boost::mpl::vector<_row<Off, Toggle, On>, _row<On, Toggle, Off>>;

  Probe* probe = nullptr;
};

TEST(Probe, ReportsAndDrivesBoostMsm) {
  Recorder scope;
  Probe probe(ProbeChart(scope, "Lamp", {.states = {"Off", "On"}, .events = {"Toggle"}}), "lamp");
  boost::msm::back::state_machine<LampDef> lamp;
  lamp.probe = &probe;
  probe.on_send([&](std::string_view, const Value&) { lamp.process_event(Toggle{}); });
  lamp.start();
  lamp.process_event(Toggle{});
  EXPECT_TRUE(scope.command("lamp", Verb::send, "Toggle").outcome);
  EXPECT_THAT(scope.lines(), ElementsAre("lamp began Off", "lamp Off>On", "lamp On>Off Toggle by qa"));
}

}  // namespace
}  // namespace statescope::test
