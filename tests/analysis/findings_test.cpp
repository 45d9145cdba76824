#include <gmock/gmock.h>

#include <thread>

#include "tests/analysis/workloads.hpp"

namespace statescope::test {
namespace {

using namespace std::chrono_literals;
using crowd::Fault;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

pb::Finding only_finding(Game& game) {
  const pb::FindingsReply reply = analyse({game.view()}, "findings {}").findings();
  EXPECT_EQ(reply.findings_size(), 1) << reply.DebugString();
  return reply.findings().empty() ? pb::Finding() : reply.findings(0);
}

// Twelve machines, of which some go round Idle, Chase and Down, a second in each.
class Patrol : public testing::Test {
 protected:
  void start() {
    for (int i = 0; i < 12; ++i) game.begin("enemy/" + std::to_string(i + 1), "Idle");
    rounds(3, 1);
    for (Slot slot = 1; slot <= 3; ++slot) {
      game.go(slot, "Chase");
      game.go(slot, "Down");
    }
  }

  void rounds(int count, Slot first = 4) {
    for (int round = 0; round < count; ++round) {
      for (const char* state : {"Chase", "Down", "Idle"}) {
        game.wait(1);
        for (Slot slot = first; slot <= 12; ++slot) game.go(slot, state);
      }
    }
  }

  Game game;
};

TEST_F(Patrol, MachinesWithOneFaultMakeOneFindingThatOutlastsTheShutdown) {
  start();
  EXPECT_THAT(findings(game.view()), IsEmpty());
  rounds(10);
  EXPECT_EQ(only_finding(game).message(),
            "enemy/1 has been in Down for 30 s; the longest of 126 finished stays there took 1 s");
  for (Slot slot = 1; slot <= 12; ++slot) game.end(slot);
  const pb::Finding finding = only_finding(game);
  EXPECT_EQ(finding.kind(), "stuck");
  EXPECT_EQ(finding.machines(), 3);
  EXPECT_EQ(finding.time(), 9);
}

TEST_F(Patrol, PausedMachinesAreNotStuck) {
  start();
  for (Slot slot = 1; slot <= 3; ++slot) game.add(slot, {.kind = Kind::paused});
  rounds(10);
  EXPECT_THAT(findings(game.view()), IsEmpty());
  game.add(2, {.kind = Kind::resumed});
  EXPECT_THAT(findings(game.view()), IsEmpty());
  rounds(10);
  EXPECT_THAT(findings(game.view()), ElementsAre("stuck enemy/2"));
}

TEST_F(Patrol, ARestingStateRaisesNothing) {
  game.state("Down", {.resting = true});
  start();
  rounds(10);
  EXPECT_THAT(findings(game.view()), IsEmpty());
}

TEST_F(Patrol, AFinalStateRaisesNothing) {
  game.state("Down", {.kind = StateKind::final});
  start();
  rounds(10);
  EXPECT_THAT(findings(game.view()), IsEmpty());
}

TEST_F(Patrol, TimeInAGapDoesNotCount) {
  start();
  game.send();
  rounds(10);
  game.drop();
  game.go(4, "Chase");
  EXPECT_THAT(findings(game.view()), IsEmpty());
}

TEST_F(Patrol, ARewindStartsAStayAnew) {
  start();
  for (int i = 0; i < 10; ++i) {
    rounds(1);
    for (Slot slot = 1; slot <= 3; ++slot) game.go(slot, "Down", {.kind = Kind::rewind});
  }
  EXPECT_THAT(findings(game.view()), IsEmpty());
}

TEST_F(Patrol, AGameThatStandsStillBlamesNobody) {
  start();
  game.wait(60);
  EXPECT_THAT(findings(game.view()), IsEmpty());
  game.go(4, "Chase");
  EXPECT_THAT(findings(game.view()), IsEmpty());
}

TEST_F(Patrol, QuickFlipsAmongCalmPeersAreFlapping) {
  start();
  rounds(3);
  for (Slot slot = 1; slot <= 3; ++slot) game.go(slot, "Idle");
  for (int i = 0; i < 50; ++i) {
    game.wait(0.2);
    game.go(5, i % 2 == 0 ? "Chase" : "Idle");
  }
  EXPECT_THAT(findings(game.view()), ElementsAre("flapping enemy/5"));
}

TEST_F(Patrol, ManyTransitionsInOneFrameAreAStorm) {
  start();
  for (int i = 0; i < 300; ++i) game.go(7, i % 2 == 0 ? "Chase" : "Idle");
  EXPECT_EQ(only_finding(game).message(), "enemy/7 made 301 transitions in one frame, where 1 is usual");
  game.add(7, {.kind = Kind::refusal, .reason = Reason::cycle_cut}, {.text = "Chase, Idle"});
  EXPECT_THAT(findings(game.view()), ElementsAre("cycle enemy/7"));
}

TEST_F(Patrol, ABeginningIsNoMoveOfAStorm) {
  start();
  const Slot late = game.begin("late", "Idle");
  for (int move = 0; move < 99; ++move) game.go(late, move % 2 == 0 ? "Chase" : "Idle");
  game.frame();
  EXPECT_THAT(findings(game.view()), IsEmpty());
}

TEST(LoneMachine, IsStuckOnlyPastItsTimer) {
  Game game;
  game.edge("Red", "Green", "", {.after = 2s});
  const Slot light = game.begin("north", "Green");
  game.wait(100);
  game.go(light, "Red");
  game.wait(3);
  game.frame(100s);
  EXPECT_THAT(findings(game.view()), IsEmpty()) << "a halted game";
  game.go(light, "Red");
  game.wait(15);
  EXPECT_THAT(only_finding(game).message(), HasSubstr("though a timer should end that after 2 s"));
}

TEST(LoneMachine, ALimitCoversTheChildrenOfItsState) {
  Game game;
  game.state("Down", {.limit = 3s});
  const Slot boss = game.begin("boss", "Down/Falling");
  game.wait(2);
  game.go(boss, "Down/Lying");
  EXPECT_THAT(findings(game.view()), IsEmpty());
  game.wait(2);
  game.go(boss, "Idle");
  EXPECT_EQ(only_finding(game).message(), "boss was in Down for 4 s, past the state's limit of 3 s");
}

TEST(LoneMachine, FlapsEveryFrameUnlessATimerDrivesIt) {
  for (const Cause cause : {Cause::event, Cause::timer}) {
    Game game;
    const Slot lamp = game.begin("lamp", "Off");
    for (int i = 0; i < 60; ++i) {
      game.frame();
      game.go(lamp, i % 2 == 0 ? "On" : "Off", {.cause = cause});
    }
    EXPECT_EQ(findings(game.view()).size(), cause == Cause::event ? 1 : 0);
  }
}

TEST(Unhandled, OnlyAnEventThatNoEdgeTakesAndTheGameSent) {
  Game game;
  game.edge("Air", "Ground", "Land");
  const Slot hero = game.begin("hero", "Ground");
  const Step unknown{.kind = Kind::refusal, .reason = Reason::unknown_event};
  for (int i = 0; i < 100; ++i) {
    game.add(hero, {.kind = Kind::refusal, .event = game.event("Land"), .reason = Reason::no_transition});
  }
  game.add(hero, unknown, {.by = "cli", .text = "Jmup"});
  EXPECT_THAT(findings(game.view()), IsEmpty());
  game.add(hero, unknown, {.text = "Lnad"});
  EXPECT_EQ(
      only_finding(game).message(),
      R"(hero was sent "Lnad", which nothing in chart Enemy handles (1 time in all); did you mean "Land"?)");
}

TEST(Pileup, OnlyMachinesThatNeverEnd) {
  for (const Slot lifetime : {0U, 500U}) {
    Game game;
    for (Slot slot = 1; slot <= 1'200; ++slot) {
      game.begin("bullet", "Flying");
      if (lifetime != 0 && slot > lifetime) game.end(slot - lifetime);
      game.wait(0.1);
    }
    EXPECT_EQ(findings(game.view()), std::vector<std::string>(lifetime == 0 ? 1 : 0, "pileup bullet"));
  }
}

TEST(Findings, AreTheSameFollowedLiveAndReadFromAFile) {
  Game game;
  for (int i = 0; i < 4; ++i) {
    play(game, {.machines = 50,
                .seconds = 60,
                .seed = i + 1U,
                .fault = i % 2 == 0 ? Fault::stuck : Fault::flapping});
    static_cast<void>(findings(game.view()));
  }
  const pb::Reply live = analyse({game.view()}, "findings {}");
  const std::filesystem::path file = game.close();
  std::filesystem::copy_file(file, file.string() + ".copy");
  const store::View copy = store::open_file(file.string() + ".copy");
  ASSERT_NE(copy.identity(), store::open_file(file).identity());
  EXPECT_FALSE(live.findings().findings().empty());
  EXPECT_EQ(analyse({copy}, "findings {}").DebugString(), live.DebugString());
}

// One machine flaps, and others come and go. Some records are lost in the middle.
void play_with_a_gap(Game& game, const std::function<void()>& each_batch) {
  const Slot twitchy = game.begin("twitchy", "Idle");
  for (int frame = 0; frame < 600; ++frame) {
    const Slot spark = game.begin("spark", "Idle");
    game.go(spark, "Chase");
    if (frame % 50 != 0) game.end(spark);
    if (frame > 400) game.go(twitchy, frame % 2 == 0 ? "Idle" : "Chase");
    game.frame();
    if (frame % 10 != 9) continue;
    frame == 309 ? game.drop() : game.send();
    each_batch();
  }
}

std::string lives_and_findings(Game& game) {
  std::string all;
  game.view().each_life([&](const store::Life& life) {
    all += life.name + ' ' + std::to_string(life.first) + ' ' + std::to_string(life.end) + '\n';
    return true;
  });
  const pb::FindingsReply reply = analyse({game.view()}, "findings {}").findings();
  return all + reply.DebugString();
}

TEST(Findings, FollowingAWriterChangesNeitherThemNorItsRecording) {
  Game alone;
  play_with_a_gap(alone, [] {});
  const std::string expected = lives_and_findings(alone);
  EXPECT_THAT(expected, HasSubstr("twitchy went back and forth"));

  Game followed;
  play_with_a_gap(followed, [&, batches = 0]() mutable {
    if (batches++ % 7 == 0) static_cast<void>(findings(followed.view()));
  });
  EXPECT_EQ(lives_and_findings(followed), expected);

  Game pestered;
  std::jthread asker([view = pestered.view()](const std::stop_token& stop) {
    while (!stop.stop_requested()) static_cast<void>(findings(view));
  });
  play_with_a_gap(pestered, [] { std::this_thread::sleep_for(1ms); });
  asker = {};
  EXPECT_EQ(lives_and_findings(pestered), expected);
}

TEST(Findings, HealthyWorkloadsHaveNone) {
  for (std::size_t waits = 0; waits < tuned_waits; ++waits) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
      Game game;
      play(game, {.waits = static_cast<Waits>(waits), .machines = seed % 2 == 0 ? 20U : 200U, .seed = seed});
      EXPECT_THAT(findings(game.view()), IsEmpty()) << waits_names[waits] << ", seed " << seed;
    }
  }
}

TEST(Findings, TheCrowdIsHealthyAtAnySizeAndPace) {
  for (const std::uint32_t machines : {1U, 2U, 5U, 30U, 3'000U}) {
    for (const std::uint64_t rate : {0U, 60U, 6'000U, 30'000U}) {
      Game game;
      play_crowd(game, {.machines = machines, .transitions = 30'000, .rate = rate, .sweep = rate == 6'000});
      EXPECT_THAT(findings(game.view()), IsEmpty()) << machines << " machines at " << rate;
    }
  }
}

TEST(Findings, NameTheMachineThatWasPlantedInTheCrowd) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const bool stuck = seed % 2 == 0;
    const crowd::Settings settings{.machines = 200,
                                   .transitions = 100'000,
                                   .seed = seed,
                                   .fault = stuck ? Fault::stuck : Fault::flapping};
    Game game;
    play_crowd(game, settings);
    EXPECT_THAT(findings(game.view()), ElementsAre((stuck ? "stuck enemy/" : "flapping enemy/") +
                                                   std::to_string(settings.victim())));
  }
}

}  // namespace
}  // namespace statescope::test
