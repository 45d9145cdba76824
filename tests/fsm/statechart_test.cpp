// Statechart features, validation, saving, and the causes and reasons that are recorded.
#include "tests/fsm/allocations.hpp"
#include "tests/fsm/fixture.hpp"

namespace statescope::test {
namespace {

using Statechart = Fixture;

TEST_F(Statechart, AnActionRunsBetweenExitsAndEntersAndSeesThePayload) {
  state("A").on("Hit", "B").then([&](Context& c) {
    noted.push_back(std::string(c.event()) + "=" + c.payload().as<std::string>().value());
  });
  state("B");
  start().send("Hit", "hard");
  EXPECT_EQ(calls(), "-A Hit=hard +B");
}

TEST_F(Statechart, AnInternalEdgeLeavesItsSourceActive) {
  state("P").on("Inner", "P/A").internal().on("Outer", "P/A").on("Stay").then(note("stay"));
  state("P/A");
  auto& m = start();
  for (const char* event : {"Inner", "Stay", "Outer"}) m.send(event);
  EXPECT_EQ(calls(), "-P/A +P/A stay -P/A -P +P +P/A");
  EXPECT_EQ(records(), "m P/A>P/A Inner; m handled P Stay; m P/A>P/A Outer");
}

TEST_F(Statechart, AnEventlessEdgeIsTriedInEveryUpdate) {
  bool near = false;
  state("Idle").always("Chase").when("near", [&] { return near; });
  state("Chase");
  start().update(1s);
  EXPECT_EQ(records(), "");
  near = true;
  machine->update(1s);
  EXPECT_EQ(calls(), "-Idle +Chase");
  EXPECT_EQ(scope.rows().at(0).step.cause, Cause::always);
}

TEST_F(Statechart, ATimerEndsWithItsGroupHoweverOftenTheEdgeOutWasTaken) {
  chart.state("Calm").on("Arm").then([&](Context& c) { c.after(1s, note("bang")); });
  state("Calm/Idle").on("Go", "Hunt/Chase");
  state("Hunt/Chase").on("Go", "Calm/Idle");
  start();
  for (const char* event : {"Go", "Go", "Arm", "Go", "Go"}) machine->send(event);
  forget();
  machine->update(2s);
  EXPECT_EQ(calls(), "");
}

TEST_F(Statechart, AnExitAndAnEnterSeeTheirOwnGroupsEachTime) {
  const auto look = [&](Context& c) {
    noted.emplace_back(std::string(c.in("Calm") ? "calm" : "") + (c.in("Hunt") ? "hunt" : ""));
  };
  chart.state("Calm/Idle").on_exit(look).on_enter(look).on("Go", "Hunt");
  chart.state("Hunt/Chase").on_enter(look).on("Go", "Calm");
  start();
  for (int round = 0; round < 2; ++round) {
    machine->send("Go");
    machine->send("Go");
    EXPECT_EQ(calls(), "calm hunt calm");
  }
}

TEST_F(Statechart, ARegionThatAHookChangesGetsNoUpdateUntilTheNext) {
  chart.state("Both").parallel();
  chart.state("Both/Legs").on_update([](Context& c) { c.send("Draw"); });
  chart.state("Both/Arms/Down").on_update(note("down")).on("Draw", "Up");
  chart.state("Both/Arms/Up").on_update(note("up"));
  chart.state("Both/Head").on_update(note("head"));
  start().update(1s);
  EXPECT_EQ(calls(), "head");
  machine->update(1s);
  EXPECT_EQ(calls(), "up head");
}

TEST_F(Statechart, ADeferredEventWaitsForAStateThatTakesIt) {
  state("Reload").defer("Fire").on("Done", "Ready");
  state("Ready").on("Fire", "Shot");
  state("Shot");
  EXPECT_EQ(start().send("Fire").reason, Reason::deferred);
  machine->send("Done");
  EXPECT_EQ(records(), "m refusal Reload Fire (deferred); m Reload>Ready Done; m Ready>Shot Fire");
}

TEST_F(Statechart, ADelayedEventOutlivesTheStateThatSentIt) {
  state("A").on_exit([](Context& c) { c.send_after(1s, "Boom"); }).on("Go", "B");
  state("B").on("Boom", "C");
  state("C");
  start().send("Go");
  machine->update(999ms);
  EXPECT_EQ(calls(), "-A +B");
  machine->update(1ms);
  EXPECT_EQ(calls(), "-B +C");
}

TEST_F(Statechart, AHistoryTargetInOneRegionRunsNoDefaultEntryInAnother) {
  chart.state("Top/P").parallel();
  chart.state("Top/H").deep_history().initial("P/L/B");
  state("Top/P/L/A").on("Go", "Top/H");
  state("Top/P/L/B");
  chart.state("Top/P/R/X").on_default_entry(note("default"));
  chart.state("Top/P/R/X/First");
  chart.state("Top/P/R/Y").on("Go", "X/Second");
  chart.state("Top/P/R/X/Second");
  start().force("Y");
  machine->send("Go");
  EXPECT_EQ(joined(machine->states()), "Top/P/L/B Top/P/R/X/Second");
  EXPECT_EQ(calls(), "-Top/P/L/A +Top/P/L/B");
}

TEST_F(Statechart, PopLeadsBackThroughWhatWasPushed) {
  for (const char* path : {"Play/Walk", "Play/Run"}) state(path);
  state("Menu").on("Options", "Options").push();
  state("Options").on("Back").pop();
  auto& m = start();
  m.force("Run");
  m.push("Menu");
  m.send("Options");
  m.send("Back");
  EXPECT_TRUE(m.pop());
  EXPECT_EQ(m.pop().reason, Reason::no_transition);
  EXPECT_EQ(calls(), "-Play/Walk +Play/Run -Play/Run +Menu -Menu +Options -Options +Menu -Menu +Play/Run");
}

TEST_F(Statechart, ValidateNamesEachFaultWithItsFix) {
  chart.state("Start").on("Go", "Stuck").on("Go", "Ping").on("Run", "Stuk");
  chart.state("Stuck");
  chart.state("Ping").always("Pong");
  chart.state("Pong").always("Ping");
  chart.state("Island").resting();
  chart.initial("Strat");
  std::vector<std::string> messages;
  std::vector<Problem::Type> types;
  for (const Problem& problem : chart.validate()) {
    messages.push_back(problem.message);
    types.push_back(problem.type);
  }
  using enum Problem::Type;
  EXPECT_EQ(types,
            (std::vector{unknown_target, no_initial, shadowed, eventless_cycle, dead_end, unreachable}));
  EXPECT_EQ(
      joined(messages, "\n"),
      R"(the edge on Run from "Start" leads nowhere: no state "Stuk" in chart Test; did you mean "Stuck"?
the chart lacks its initial state: no state "Strat" in chart Test; did you mean "Start"?
the edge on Go from "Start" is never taken, since another with no guard comes first; guard that one, or remove this
eventless edges go round Ping, Pong for ever; give one a guard or an event
no edge leaves "Stuck"; add one, or mark the state final() or resting()
no edge leads to "Island"; add one, or remove the state)");
}

TEST_F(Statechart, ValidateAcceptsASoundChart) {
  chart.state("Job").parallel().on_done("End");
  chart.state("Job/L/Busy").after(1s, "Done");
  chart.state("Job/L/Done").final();
  chart.state("Job/R/Busy").on("Finish", "Done");
  chart.state("Job/R/Done").final();
  chart.state("End").final();
  EXPECT_TRUE(chart.validate().empty());
}

class Saving : public Fixture {
 protected:
  Saving() {
    state("Play").on("Menu", "Menu").push();
    state("Play/Walk").after(3s, "Run");
    state("Play/Run").after(2s, "Walk").on("Jump").then(note("jump"));
    chart.state("Play/H").deep_history();
    state("Menu").defer("Jump").on("Resume", "Play/H").on("Back").pop();
  }
};

TEST_F(Saving, ATimerFiresOnceAfterItsRemainderAndNoEnterRunsAgain) {
  start().update(2s);
  const std::string saved = machine->save();
  auto& loaded = start();
  loaded.force("Menu");
  forget();
  EXPECT_TRUE(loaded.restore(saved));
  loaded.update(999ms);
  EXPECT_EQ(calls(), "");
  loaded.update(1ms);
  EXPECT_EQ(records(), "m rewind Menu>Play/Walk; m Play/Walk>Play/Run");
}

TEST_F(Saving, HistoryTheStackAndQueuedEventsAreKept) {
  start().update(3s);
  machine->send("Menu");
  machine->send("Jump");
  const std::string saved = machine->save();
  for (const char* way_back : {"Resume", "Back"}) {
    EXPECT_TRUE(start().restore(saved));
    machine->send(way_back);
    EXPECT_EQ(calls(), "-Menu +Play +Play/Run jump");
  }
}

TEST_F(Saving, AnOldSaveMatchesAChangedChartByName) {
  const std::string walking = start().save();
  machine->update(3s);
  const std::string running = machine->save();
  Chart<> changed("Test");
  for (const char* path : {"Intro", "Play/Swim", "Play/Walk"}) changed.state(path);
  Machine<> later(scope, changed, "later");
  const Outcome refused = later.restore(running);
  EXPECT_EQ(refused.reason, Reason::unknown_state);
  EXPECT_NE(refused.message.find("\"Play/Run\""), std::string::npos);
  for (std::size_t size = 0; size < walking.size(); ++size)
    EXPECT_FALSE(later.restore(walking.substr(0, size)));
  EXPECT_EQ(later.state(), "Intro");
  EXPECT_TRUE(later.restore(walking));
  EXPECT_EQ(later.state(), "Play/Walk");
}

TEST_F(Saving, RollbackInEveryFrameGivesTheStatesOfAnUnbrokenRun) {
  Machine<> unbroken(scope, chart, "unbroken");
  auto& m = start();
  Checkpoint checkpoint;
  m.save(checkpoint);
  for (int frame = 0; frame < 40; ++frame) {
    m.update(1700ms);
    forget();
    ASSERT_TRUE(m.restore(checkpoint));
    EXPECT_EQ(calls(), "");
    EXPECT_EQ(scope.rows().at(0).step.kind, Kind::rewind);
    m.update(700ms);
    m.save(checkpoint);
    unbroken.update(700ms);
    EXPECT_EQ(m.state(), unbroken.state());
    EXPECT_EQ(joined(scope.states("m")), m.state());
  }
}

TEST_F(Saving, AWarmCheckpointAllocatesNothing) {
  auto& m = start();
  m.send("Menu");
  m.send("Jump", "a payload too long to fit in a small string");
  m.send_after(1s, "Back");
  Checkpoint checkpoint;
  const auto round_trip = [&] {
    const std::size_t before = allocations();
    m.save(checkpoint);
    m.restore(checkpoint);
    return allocations() - before;
  };
  EXPECT_GT(round_trip(), 0U);
  for (int frame = 0; frame < 20; ++frame) EXPECT_EQ(round_trip(), 0U);
}

class Why : public Fixture {
 protected:
  Why() {
    state("A").on("Go", "B").after(3s, "C");
    state("B").on("Go", "C");
    state("C").on("Go", "B");
  }
};

TEST_F(Why, EachGuardRunsOnceAndIsListedByName) {
  for (const std::string name : {"armed", "near", "angry"}) {
    chart.state("A").on("Attack", "B").when(name, [this, name] {
      noted.push_back(name);
      return false;
    });
  }
  chart.event("Other");
  auto& m = start();
  EXPECT_EQ(m.send("Attack").reason, Reason::guards_refused);
  EXPECT_EQ(calls(), "armed near angry");
  EXPECT_EQ(joined(scope.rows().at(0).guards), "armed=false near=false angry=false");
  m.send("Other");
  m.send("Typo");
  EXPECT_EQ(records(), "m refusal A Other (no transition); m refusal A Typo (unknown event)");
}

TEST_F(Why, EachTransitionHasItsCause) {
  auto& m = start();
  m.update(3s);
  m.send("Go", 7);
  const auto line = Site::current().line() + 1;
  m.force("A");
  scope.command("m", Verb::force, "c");
  const std::vector<Row> rows = scope.rows();
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[0].step.cause, Cause::timer);
  EXPECT_EQ(rows[1].step.cause, Cause::event);
  EXPECT_EQ(from_value<int>(rows[1].value), 7);
  EXPECT_EQ(rows[2].step.cause, Cause::code);
  EXPECT_EQ(rows[2].step.line, line);
  EXPECT_TRUE(rows[2].step.file.ends_with("statechart_test.cpp"));
  EXPECT_EQ(rows[3].step.cause, Cause::command);
  EXPECT_EQ(rows[3].line(), "m A>C by qa");
}

TEST_F(Why, AnEventFromAnotherMachineLinksToItsCause) {
  Chart<> switches("Switch");
  switches.state("On").on("Flip", "On").on_exit([&] { machine->send("Go"); });
  start();
  Machine<> sender(scope, switches, "switch");
  forget();
  for (int flips = 0; flips < 4; ++flips) {
    sender.send("Flip");
    const std::vector<Row> rows = scope.rows();
    ASSERT_EQ(rows.size(), 2U);
    EXPECT_EQ(rows[1].sender, rows[0].machine_id);
    EXPECT_EQ(scope.catalog().step(rows[1].sender_step).chart, rows[0].step.chart);
  }
}

TEST_F(Why, AMisspeltStateGetsTheNearestName) {
  state("Chase");
  start();
  EXPECT_EQ(scope.command("m", Verb::force, "Chse").outcome.message,
            R"(no state "Chse" in chart Test; did you mean "Chase"?)");
  EXPECT_EQ(records(), "m refusal A Chse (unknown state) by qa");
}

TEST_F(Why, ATunedTimerHasItsNewLengthFromTheNextEntry) {
  auto& m = start();
  EXPECT_TRUE(scope.command("m", Verb::set, "A.after", 0.5).outcome);
  m.force("A", Reenter::yes);
  m.update(499ms);
  EXPECT_EQ(m.state(), "A");
  m.update(1ms);
  EXPECT_EQ(m.state(), "C");
}

TEST_F(Why, StepTakesOneQueuedEventAndResumeTheRest) {
  auto& m = start();
  scope.command("m", Verb::pause);
  for (int sent = 0; sent < 3; ++sent) m.send("Go");
  EXPECT_EQ(joined(scope.command("m", Verb::step).states), "B");
  EXPECT_EQ(calls(), "-A +B");
  EXPECT_TRUE(m.paused());
  scope.command("m", Verb::resume);
  EXPECT_EQ(calls(), "-B +C -C +B");
}

TEST_F(Why, ABreakpointStopsExactlyThereEvenOnACachedEdge) {
  chart.state("C").on_enter([](Context& c) { c.send("Go"); });
  auto& m = start();
  for (int sent = 0; sent < 3; ++sent) m.send("Go");
  scope.inbox().set_breakpoints({{.id = 1, .match = {.enters = "C"}}});
  scope.poll();
  forget();
  m.send("Go");
  m.update(1s);
  EXPECT_EQ(calls(), "-B +C");
  EXPECT_EQ(records(), "m B>C Go; m break breakpoint 1: any machine enters C; m paused");
  scope.command("m", Verb::resume);
  EXPECT_EQ(calls(), "-C +B");
}

}  // namespace
}  // namespace statescope::test
