// The five ways to write a machine.
#include "statescope/coordinator.hpp"
#include "statescope/enum_chart.hpp"
#include "statescope/state.hpp"
#include "tests/fsm/fixture.hpp"

namespace statescope::test {
namespace {

using Styles = Fixture;
using Notes = std::vector<std::string>;

struct Light {
  Notes& noted;
  std::function<void()> ask_from_green, press_button;
};

struct Red : State<Light> {
  void ready() override {
    owner().noted.emplace_back("ready");
    owner().press_button = [this] { machine().force("Red"); };
  }
  void enter() override { owner().noted.emplace_back("+Red"); }
  void update(double /*seconds*/) override { owner().noted.emplace_back("update"); }
  void physics_update(double /*seconds*/) override { owner().noted.emplace_back("physics"); }
  void input(const Payload& input) override { go(input.as<std::string>().value()); }
  void exit() override { owner().noted.emplace_back("-Red"); }
};

struct Green : State<Light> {
  void ready() override {
    owner().ask_from_green = [this] { go<Red>(); };
  }
  void enter() override {
    after(3s, [this] { go<Red>(); });
  }
};

class ClassStates : public Fixture {
 protected:
  ClassStates() {
    lights.state<Green>("Green");
    lights.state<Red>("Red");
    m.start();
    scope.rows();
  }

  Light light{noted};
  Chart<Light> lights{"Light"};
  Machine<Light> m{scope, lights, light, "m", Start::later};
};

TEST_F(ClassStates, RunTheirHooksAndAreReadyOnce) {
  m.update(3s);
  m.physics_update(1s);
  m.input("Green");
  m.reset();
  EXPECT_EQ(calls(), "ready +Red update physics -Red");
  EXPECT_EQ(records(), "m Green>Red; m Red>Green; m ended; m began Green");
}

TEST_F(ClassStates, MayForceWhileInactiveButTheirRequestsAreStale) {
  light.press_button();
  light.ask_from_green();
  m.update(10s);
  EXPECT_EQ(records(), "m Green>Red; m refusal Green>Red (stale request)");
}

TEST_F(Styles, AWorkersDay) {
  state("wake_up").on_enter([](Context& c) { c.go("WORKING"); }).on_input(note("wrong state"));
  state("working").on_enter([&](Context& c) { c.after(1s, note("too late")); }).on_input([](Context& c) {
    c.go("Good_Night");
  });
  state("good_night");
  Machine<> m(scope, chart, "m", Start::later);
  m.update(1s);
  EXPECT_EQ(calls() + records(), "");
  m.start();
  m.input("navigation finished");
  m.update(5s);
  m.force("lunch");
  m.force("GOOD_NIGHT");
  EXPECT_EQ(calls(), "+wake_up -wake_up +working -working +good_night");
  EXPECT_EQ(records(),
            "m began wake_up; m wake_up>working; m working>good_night; "
            "m refusal good_night lunch (unknown state); m refusal good_night>good_night (already there)");
}

TEST_F(Styles, NamesThatDifferOnlyByCaseAreAnError) {
  state("working");
  state("Working");
  EXPECT_EQ(chart.validate().at(0).type, Problem::Type::name_clash);
  start();
  EXPECT_EQ(scope.logged(), Notes{chart.validate().at(0).message});
}

TEST_F(Styles, NestedStatesUpdateDownwardAndKeepSharedAncestorsUnlessToldNotTo) {
  for (const bool to_root : {false, true}) {
    chart = Chart<>("Player", {.exit_to_root = to_root});
    for (const std::string path : {"Move", "Move/Walk", "Move/Run"})
      state(path).on_update(note("u:" + path)).on_physics_update(note("p:" + path));
    chart.on_transition([&](Context& c) {
      noted.push_back(std::string(c.path(c.from())) + ">" + std::string(c.path(c.to())));
    });
    start().update(1s);
    machine->physics_update(1s);
    EXPECT_EQ(calls(), "u:Move u:Move/Walk p:Move p:Move/Walk");
    machine->force("Move/Run");
    EXPECT_EQ(calls(), to_root ? "-Move/Walk -Move +Move +Move/Run Move/Walk>Move/Run"
                               : "-Move/Walk +Move/Run Move/Walk>Move/Run");
  }
}

TEST_F(Styles, AMachineMayStartEmptyAndGainStates) {
  chart = Chart<>("Player", {.start_empty = true});
  state("Idle");
  auto& m = start();
  EXPECT_TRUE(m.states().empty());
  m.force("Idle");
  state("Idle/Yawn").on("Jump", "Air");
  state("Air");
  m.force("Yawn");
  m.send("Jump");
  EXPECT_EQ(calls(), "+Idle +Idle/Yawn -Idle/Yawn -Idle +Air");
  EXPECT_EQ(records(), "m >Idle; m Idle>Idle/Yawn; m Idle/Yawn>Air Jump");
}

struct FixedBid : Bidder {
  FixedBid(const char* name, double offer, Notes& noted) : Bidder(name), offer(offer), noted(noted) {}
  double bid(std::string_view /*trigger*/, const Payload& /*data*/) override { return offer; }
  void enter(std::string_view trigger, const Payload& data) override {
    noted.push_back("+" + name() + ":" + std::string(trigger) + data.as<std::string>().value_or(""));
  }
  void exit() override { noted.push_back("-" + name()); }
  void update(double /*seconds*/) override { noted.push_back("u:" + name()); }

  double offer;
  Notes& noted;
};

class Bids : public Fixture {
 protected:
  Coordinator& coordinate(const CoordinatorChart::Options& options) {
    coordinator.emplace(scope, CoordinatorChart("Grid", options), "m");
    for (FixedBid* each : {&quiet, &noisy, &rival}) coordinator->add(*each);
    forget();
    return *coordinator;
  }

  FixedBid quiet{"Quiet", -1, noted}, noisy{"Noisy", 0, noted}, rival{"Rival", 0, noted};
  std::optional<Coordinator> coordinator;
};

TEST_F(Bids, TheHighestWinsAndTheFirstRegisteredWinsATie) {
  auto& m = coordinate({.start_up = "Quiet"});
  m.send("Poke", "!");
  m.update(1s);
  EXPECT_EQ(calls(), "-Quiet +Noisy:Poke! u:Noisy");
  const Row won = scope.rows().at(0);
  EXPECT_EQ(won.step.cause, Cause::bid);
  EXPECT_EQ(joined(won.bids), "Noisy=0 Rival=0");
  quiet.offer = 1;
  rival.offer = 2;
  m.send("Poke");
  EXPECT_EQ(m.active(), &rival);
}

TEST_F(Bids, WithNoBidNothingChangesAndEachOfferIsRecorded) {
  noisy.enabled = false;
  rival.offer = -2;
  EXPECT_EQ(coordinate({.start_up = "Quiet"}).send("Poke").reason, Reason::no_bids);
  EXPECT_EQ(calls(), "");
  EXPECT_EQ(joined(scope.rows().at(0).bids), "Rival=-2");
}

TEST_F(Bids, UnregisteringTheActiveStateLeavesNoneAndObserversSeeItAll) {
  auto& m = coordinate({.start_up = "Quiet"});
  Notes seen;
  const auto observer = [&](const char* what) {
    return [&seen, what](Bidder& each) { seen.push_back(what + each.name()); };
  };
  m.on_registered = observer("registered:");
  m.on_unregistered = observer("unregistered:");
  m.on_entered = observer("entered:");
  m.on_exited = observer("exited:");
  m.remove(quiet);
  EXPECT_EQ(m.active(), nullptr);
  EXPECT_EQ(m.force("Quiet").reason, Reason::unknown_state);
  EXPECT_TRUE(m.add(quiet));
  EXPECT_FALSE(m.add(quiet));
  EXPECT_EQ(joined(seen), "exited:Quiet unregistered:Quiet registered:Quiet entered:Quiet");
  EXPECT_EQ(calls(), "-Quiet +Quiet:");
  coordinator.reset();
}

TEST_F(Bids, AGroupMayHaveSeveralActive) {
  auto& m = coordinate({.several_active = true});
  m.send("Poke");
  m.send("Poke");
  EXPECT_EQ(joined(scope.states("m")), "Noisy Rival");
  m.update(1s);
  m.leave(noisy);
  EXPECT_EQ(calls(), "+Noisy:Poke +Rival:Poke u:Noisy u:Rival -Noisy");
  EXPECT_EQ(joined(scope.states("m")), "Rival");
}

TEST_F(Styles, AnEnumAndFourFunctions) {
  enum class Mood : std::uint8_t { idle, chasing };
  const auto text = [](std::optional<Mood> mood) { return mood ? std::to_string(raw(*mood)) : "none"; };
  const auto change = [&](const char* hook) {
    return [&, hook](int&, std::optional<Mood> old_mood, std::optional<Mood> new_mood) {
      noted.push_back(hook + text(old_mood) + ">" + text(new_mood));
    };
  };
  const auto enemies = enum_chart<int, Mood>(
      "Enemy", "Idle, Chasing",
      {.logic = [&](int&, Mood mood, double) { noted.push_back("logic:" + text(mood)); },
       .choose = [](int& distance, Mood) { return distance < 5 ? Mood::chasing : Mood::idle; },
       .enter = change("enter:"),
       .exit = change("exit:")});
  int distance = 9;
  Machine<int> m(scope, enemies, distance, "m");
  m.update(1s);
  distance = 1;
  m.update(1s);
  m.stop();
  EXPECT_EQ(calls(), "enter:none>0 logic:0 logic:0 exit:0>1 enter:0>1 exit:1>none");
  EXPECT_EQ(records(), "m began Idle; m Idle>Chasing; m ended");
}

}  // namespace
}  // namespace statescope::test
