// Situations that games get into: requests from callbacks, timers, lifetimes, threads and unloading.
#include <dlfcn.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "tests/fsm/fixture.hpp"

namespace statescope::test {
namespace {

using Cases = Fixture;

TEST_F(Cases, AnEnterThatAsksForAStateRunsToCompletionEveryTime) {
  state("A").on("Go", "B");
  state("B").on_enter([](Context& c) { c.go("A"); }).on_enter(note("asked"));
  auto& m = start();
  for (int tries = 0; tries < 3; ++tries) {
    EXPECT_TRUE(m.send("Go"));
    EXPECT_EQ(calls(), "-A +B asked -B +A");
    EXPECT_EQ(records(), "m A>B Go; m B>A");
  }
}

TEST_F(Cases, AnExitThatAsksForAStateRunsOnceAndWaitsItsTurn) {
  state("A").on("Go", "B").on_exit([](Context& c) { c.go("C"); });
  state("B");
  state("C").on("Go", "A");
  auto& m = start();
  for (int tries = 0; tries < 2; ++tries) {
    m.send("Go");
    m.send("Go");
    EXPECT_EQ(calls(), "-A +B -B +C -C +A");
    EXPECT_EQ(records(), "m A>B Go; m B>C; m C>A Go");
  }
}

TEST_F(Cases, ARequestOfAStateThatHasExitedIsStale) {
  state("A").on_update([](Context& c) {
    c.go("B");
    c.go("C");
  });
  state("B");
  state("C");
  start().update(1s);
  EXPECT_EQ(calls(), "-A +B");
  EXPECT_EQ(records(), "m A>B; m refusal A>C (stale request)");
}

TEST_F(Cases, AskingForTheActiveStateIsRefusedAndItsTimerRunsOn) {
  state("Red").after(3s, "Green").on_input([](Context& c) { c.go("Red"); });
  state("Green");
  chart.any().on("Button", "Red");
  auto& m = start();
  m.update(2s);
  EXPECT_EQ(m.send("Button").reason, Reason::already_there);
  EXPECT_EQ(m.force("Red").reason, Reason::already_there);
  m.input({});
  m.update(1s);
  EXPECT_EQ(calls(), "-Red +Green");
  EXPECT_EQ(records(),
            "m refusal Red>Red Button (already there); m refusal Red>Red (already there); "
            "m refusal Red>Red (already there); m Red>Green");
}

TEST_F(Cases, ReenteringRestartsTheTimer) {
  state("Red").after(3s, "Green").on("Self", "Red").on_input([](Context& c) { c.go("Red", Reenter::yes); });
  state("Green");
  chart.any().on("Button", "Red").reenter();
  auto& m = start();
  const std::function<void()> ways[] = {[&] { m.send("Button"); }, [&] { m.send("Self"); },
                                        [&] { m.force("Red", Reenter::yes); }, [&] { m.input({}); }};
  for (const auto& reenter : ways) {
    m.update(2s);
    reenter();
    EXPECT_EQ(calls(), "-Red +Red");
  }
  m.update(3s);
  EXPECT_EQ(records(), "m Red>Red Button; m Red>Red Self; m Red>Red; m Red>Red; m Red>Green");
}

TEST_F(Cases, EventsSentBeforeOrDuringTheStartWaitForEveryRegion) {
  state("P").parallel();
  state("P/L").on_enter([](Context& c) { c.send("During"); });
  state("P/R").on("Before").then(note("before")).on("During").then(note("during"));
  Machine<> m(scope, chart, "m", Start::later);
  EXPECT_TRUE(m.send("Before").queued);
  m.start();
  EXPECT_EQ(calls(), "+P +P/L +P/R before during");
}

TEST_F(Cases, AnEventlessCycleIsCutAndNamed) {
  state("Idle").on("Go", "A");
  state("A").always("B");
  state("B").always("A");
  state("Passing").always("Idle");
  chart.any().on("Out", "Passing");
  auto& m = start();
  m.send("Go");
  const Row cut = scope.rows().back();
  EXPECT_EQ(cut.step.reason, Reason::cycle_cut);
  EXPECT_TRUE(cut.text == "A, B" || cut.text == "B, A") << cut.text;
  EXPECT_EQ(scope.logged().size(), 1U);
  m.update(1s);
  EXPECT_EQ(records(), "");
  m.post("Out");
  m.update(1s);
  EXPECT_EQ(m.state(), "Idle");
}

TEST_F(Cases, AFullQueueOfBusyEventsIsNotACycle) {
  state("A").on("Go", "B");
  state("B").always("C");
  state("C").on_enter([](Context& c) { c.go("A"); });
  auto& m = start();
  for (int i = 0; i < 1024; ++i) m.post("Go");
  EXPECT_EQ(m.post("Go").reason, Reason::queue_full);
  m.update(1s);
  EXPECT_EQ(std::ranges::count(noted, "+A"), 1024);
  const std::vector<Row> rows = scope.rows();
  EXPECT_EQ(rows.size(), 3 * 1024U + 1);
  EXPECT_EQ(rows.front().step.reason, Reason::queue_full);
}

TEST_F(Cases, OnlyTheNewTimerFiresInAStateThatIsEnteredAgain) {
  state("A").after(3s, "C").on("Go", "B");
  state("B").on("Go", "A");
  state("C");
  auto& m = start();
  for (int tries = 0; tries < 2; ++tries) {
    m.update(2s);
    m.send("Go");
    m.send("Go");
  }
  m.update(2999ms);
  EXPECT_EQ(calls(), "-A +B -B +A -A +B -B +A");
  m.update(1ms);
  EXPECT_EQ(calls(), "-A +C");
}

TEST_F(Cases, ARefusedTimerLeavesTheLaterOneRunning) {
  state("A").after(2s, "C").after(1s, "B").when("never", [] { return false; });
  state("B");
  state("C");
  start().update(5s);
  EXPECT_EQ(records(), "m refusal A (guards refused); m A>C");
}

TEST_F(Cases, TheLengthOfAFrameDoesNotChangeTheSequence) {
  state("A").after(1300ms, "B");
  state("B").after(2700ms, "A");
  for (const auto frame : {2ms, 20ms, 400ms, 10000ms}) {
    auto& m = start();
    for (auto time = 0ms; time < 10s; time += frame) m.update(frame);
    m.update(1999ms);
    EXPECT_EQ(calls(), "-A +B -B +A -A +B -B +A -A +B");
    m.update(1ms);
    EXPECT_EQ(calls(), "-B +A");
  }
}

TEST_F(Cases, ANestedTargetEntersOnlyWhatIsOnTheWay) {
  state("Top");
  state("Top/Idle").on("Go", "Move/Run");
  for (const char* path : {"Top/Move", "Top/Move/Walk", "Top/Move/Run"}) state(path);
  start().send("Go");
  EXPECT_EQ(calls(), "-Top/Idle +Top/Move +Top/Move/Run");
}

TEST_F(Cases, ANameThatStartsWithAnotherIsNoDescendantOfIt) {
  state("RunFast").on("Slow", "Run");
  state("Run");
  auto& m = start();
  EXPECT_FALSE(m.in("Run"));
  m.send("Slow");
  m.force("RunFast");
  EXPECT_EQ(calls(), "-RunFast +Run -Run +RunFast");
}

TEST_F(Cases, HistoryOfAStateNeverVisitedEntersItsDefault) {
  state("Out").on("Go", "In/H");
  for (const char* path : {"In", "In/A", "In/B"}) state(path);
  chart.state("In/H").shallow_history().initial("B");
  start().send("Go");
  EXPECT_EQ(calls(), "-Out +In +In/B");
}

TEST_F(Cases, AMachineMayBeDestroyedInItsOwnCallback) {
  std::string fatal;
  const auto die_in = [&](const char* place) {
    return [&, place] {
      if (fatal == place) machine.reset();
    };
  };
  state("P");
  state("P/A").on_exit(die_in("exit")).on("Go", "B").on("Try", "B").when("guard", [&] {
    die_in("guard")();
    return true;
  });
  state("P/B").on_enter(die_in("enter")).on_update(die_in("update")).on("Go", "A");
  for (const auto& [place, expected] : {std::pair("exit", "-P/A -P"),
                                        {"guard", "-P/A -P"},
                                        {"enter", "-P/A +P/B -P/B -P"},
                                        {"update", "-P/A +P/B -P/B -P"}}) {
    // The second time, the edge is cached.
    for (int tries = 0; tries < 2; ++tries) {
      fatal = place;
      start().send(fatal == "guard" ? "Try" : "Go");
      if (machine) machine->update(1s);
      EXPECT_FALSE(machine);
      EXPECT_EQ(calls(), expected) << place;
    }
  }
  EXPECT_EQ(scope.command("m", Verb::send, "Go").outcome.reason, Reason::ended);
}

TEST_F(Cases, AMachineMovesWithItsOwnerInAVector) {
  struct Unit {
    Unit(Scope& scope, const Chart<Unit>& chart, int id) : brain(scope, chart, *this, std::to_string(id)) {}
    int hits = 0;
    Machine<Unit> brain;
  };
  Chart<Unit> units("Unit");
  units.state("A").on("Hit", "A").on_enter([](Unit& unit) { ++unit.hits; });
  std::vector<Unit> all;
  while (all.size() < 20) all.emplace_back(scope, units, all.size());
  all.erase(all.begin());
  for (Unit& unit : all) unit.brain.send("Hit");
  for (const Unit& unit : all) EXPECT_EQ(unit.hits, 2);
  EXPECT_TRUE(scope.command("1", Verb::send, "Hit").outcome);
  EXPECT_EQ(all.front().hits, 3);
  EXPECT_EQ(scope.command("0", Verb::send, "Hit").outcome.reason, Reason::ended);
}

TEST_F(Cases, AMachineOutlivesItsScope) {
  state("A").on("Go", "B");
  state("B").on("Go", "A");
  auto brief = std::make_unique<Recorder>();
  machine.emplace(*brief, chart, "m").send("Go");
  brief.reset();
  machine->send("Go");
  machine->send("Go");
  machine.reset();
  EXPECT_EQ(calls(), "+A -A +B -B +A -A +B -B");
}

TEST_F(Cases, StopExitsOnceAndANewStartHasNoPreviousState) {
  state("P");
  state("P/A").on_enter([&](Context& c) { noted.push_back("from:" + std::string(c.path(c.from()))); });
  auto& m = start();
  m.stop();
  m.stop();
  EXPECT_EQ(m.force("A").reason, Reason::ended);
  m.start();
  EXPECT_EQ(calls(), "-P/A -P +P +P/A from:");
  EXPECT_EQ(records(), "m ended; m began P/A");
}

TEST_F(Cases, APausedMachineKeepsItsTimersAndQueuesEvents) {
  state("A").after(3s, "B").on("One").then(note("one")).on("Two").then(note("two"));
  state("B");
  auto& m = start();
  m.update(2s);
  m.pause();
  m.update(60s);
  EXPECT_EQ(m.send("Two").reason, Reason::paused);
  EXPECT_TRUE(m.send("One").queued);
  EXPECT_EQ(calls(), "");
  m.resume();
  m.update(999ms);
  EXPECT_EQ(calls(), "two one");
  m.update(1ms);
  EXPECT_EQ(records(),
            "m paused; m refusal A Two (paused); m refusal A One (paused); m resumed; "
            "m handled A Two; m handled A One; m A>B");
}

TEST_F(Cases, QueuedEventsGiveTheSameStepsAsDirectOnes) {
  state("A").on("Go", "B");
  state("B").on_enter([](Context& c) { c.go("C"); });
  state("C").on("Go", "A");
  auto& m = start();
  m.pause();
  m.send("Go");
  m.send("Go");
  m.resume();
  EXPECT_EQ(calls(), "-A +B -B +C -C +A");
}

TEST_F(Cases, ResetStartsANewLifeWithNothingLeftOver) {
  state("Out").on("Go", "In/H").on("Late", "In/B").on("Kept", "In/B");
  state("In").defer("Kept");
  state("In/A");
  state("In/B").on("Go", "Out").push();
  chart.state("In/H").shallow_history();
  auto& m = start();
  m.force("B");
  m.send("Go");
  m.send("Go");
  m.send("Kept");
  m.send_after(1s, "Late");
  m.post("Late");
  const MachineId first_life = scope.rows().back().machine_id;
  forget();
  m.reset();
  m.update(5s);
  EXPECT_FALSE(m.pop());
  m.send("Go");
  EXPECT_EQ(calls(), "-In/B -In +Out -Out +In +In/A");
  const std::vector<Row> rows = scope.rows();
  EXPECT_EQ(rows.at(0).line(), "m ended");
  EXPECT_EQ(rows.at(1).line(), "m began Out");
  EXPECT_NE(rows.at(1).machine_id, first_life);
}

TEST_F(Cases, AStateThatLeavesInItsUpdateGetsNoMoreHooksButExit) {
  state("A").on_update([](Context& c) { c.go("B"); }).on_update(note("late")).on_physics_update(note("late"));
  state("A/Child").on_update(note("late"));
  state("B").on_update(note("early"));
  start().update(1s);
  machine->physics_update(1s);
  EXPECT_EQ(calls(), "-A/Child -A +B");
}

TEST_F(Cases, AnAbandonedMachineEndsWithNoExit) {
  state("A");
  start().abandon();
  machine.reset();
  EXPECT_EQ(calls(), "");
  EXPECT_EQ(records(), "m ended");
}

TEST_F(Cases, PostsFromManyThreadsArriveOnceAndInEachThreadsOrder) {
  constexpr int each = 2000;
  std::vector<int> next(3);
  int received = 0;
  state("A").on("Count").then([&](Context& c) {
    const int number = c.payload().as<int>().value();
    EXPECT_EQ(number % each, next.at(number / each)++);
    ++received;
  });
  auto& m = start();
  std::vector<std::jthread> threads;
  threads.reserve(next.size());
  for (int thread = 0; thread < 3; ++thread) {
    threads.emplace_back([&m, thread] {
      for (int i = 0; i < each; ++i) {
        while (!m.post("Count", thread * each + i).queued) std::this_thread::yield();
      }
    });
  }
  while (received < 3 * each) {
    m.update(1ms);
    std::this_thread::yield();
  }
  EXPECT_EQ(next, std::vector<int>(3, each));
}

std::ptrdiff_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST(Unloading, ALibraryIsLoadedTwiceAndLeavesNoThread) {
  // A server that never answers.
  const int silent = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(silent, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(silent, 4), 0);
  ASSERT_EQ(getsockname(silent, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const std::string url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));

  // ThreadSanitizer starts a thread of its own beside the first.
  std::ptrdiff_t before = 0;
  std::thread([&] { before = thread_count() - 1; }).join();
  for (int loads = 0; loads < 2; ++loads) {
    void* const library = dlopen(UNLOADABLE_GAME, RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    EXPECT_EQ(reinterpret_cast<int (*)(const char*)>(dlsym(library, "play"))(url.c_str()), 3);
    EXPECT_EQ(dlclose(library), 0);
    EXPECT_EQ(dlopen(UNLOADABLE_GAME, RTLD_NOW | RTLD_NOLOAD), nullptr);
    // The kernel lists a joined thread for a moment longer.
    for (int waits = 0; waits < 3000 && thread_count() > before; ++waits) std::this_thread::sleep_for(10ms);
    EXPECT_LE(thread_count(), before);
  }
  close(silent);
}

}  // namespace
}  // namespace statescope::test
