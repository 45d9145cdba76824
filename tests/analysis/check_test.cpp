#include <gmock/gmock.h>

#include "server/error.hpp"
#include "tests/analysis/game.hpp"

namespace statescope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Check : public testing::Test {
 protected:
  Check() {
    for (const char* state : {"Green", "Red", "Fault/Dark", "Fault/Blinking"}) game.state(state);
  }

  // The verdict, and then each violation or else the message.
  std::string verdict(const std::string& rule) {
    try {
      const pb::CheckReply reply = check(game.view(), "[[rule]]\n" + rule);
      const pb::RuleResult& result = reply.results(0);
      EXPECT_EQ(reply.passed(), result.verdict() == "pass");
      std::string text = result.verdict() + ": " + (result.count() == 0 ? result.message() : "");
      for (const auto& violation : result.violations()) {
        text += violation.message() + " @" + std::to_string(static_cast<int>(violation.time())) + ";";
      }
      return text;
    } catch (const Error& error) {
      return error.what();
    }
  }

  Game game;
};

TEST_F(Check, NeverNamesMachineAndTime) {
  const Slot north = game.begin("north", "Green");
  game.wait(2);
  game.go(north, "Fault/Dark");
  EXPECT_EQ(verdict(R"(never = { from = "green", to = "Fault" })"),
            "fail: north went Green -> Fault/Dark @2;");
  EXPECT_EQ(verdict(R"(never = { enters = "Red" })"), "pass: it held for 1 machine");
}

TEST_F(Check, AtMostSpansChildrenAndLeavesOutPauses) {
  const Slot north = game.begin("north", "Fault/Dark");
  game.wait(2);
  game.add(north, {.kind = Kind::paused});
  game.add(0, {.kind = Kind::paused});
  game.wait(50);
  game.add(0, {.kind = Kind::resumed});
  game.wait(50);
  game.add(north, {.kind = Kind::resumed});
  game.go(north, "Fault/Blinking");
  game.wait(1);
  const std::string rule = "state = 'Fault'\nat_most = '3000 ms'";
  EXPECT_EQ(verdict(rule), "pass: the longest of 1 stay took 3 s");
  game.wait(1);
  EXPECT_EQ(verdict(rule), "fail: north had been in Fault for 4 s, over 3 s @0;");
}

TEST_F(Check, AStayThatEndsInSeveralRegionsEndsOnce) {
  game.state("Both", {.kind = StateKind::parallel});
  const Slot north = game.begin("north", "Both/A");
  const StateId b = game.state("Both/B");
  game.add(north, {.kind = Kind::began, .to = b, .joined = true});
  game.wait(2);
  game.go(north, "Both/A", {.kept = StateId{}});
  game.add(north, {.from = b, .joined = true, .kept = StateId{}});
  game.wait(5);
  EXPECT_EQ(verdict("state = 'Both'\nat_most = 4"), "fail: north had been in Both for 5 s, over 4 s @2;");
}

TEST_F(Check, LeadsToInOneMachineOrAnother) {
  const Slot north = game.begin("north", "Green");
  const Slot east = game.begin("east", "Red");
  const std::string when = "when = { machine = 'north', enters = 'Red' }\nwithin = 2\n";
  game.wait(1);
  game.go(north, "Red");
  game.wait(1);
  EXPECT_THAT(verdict(when + "then = { enters = 'Green' }"), StartsWith("unknown"));
  game.go(east, "Green");
  game.wait(2);
  EXPECT_EQ(verdict(when + "then = { machine = 'east', enters = 'Green' }"), "pass: it held 1 time");
  EXPECT_EQ(verdict(when + "then = { enters = 'Green' }"),
            "fail: north went Green -> Red, and nothing had followed after 3 s, over 2 s @1;");
}

TEST_F(Check, AReEntryStartsTheWaitForAnExitAnew) {
  const Slot north = game.begin("north", "Red");
  game.wait(1);
  game.go(north, "Red");
  game.wait(3);
  EXPECT_EQ(verdict("when = { enters = 'Red' }\nthen = { exits = 'Red' }\nwithin = 2"),
            "fail: north went Red -> Red, and nothing had followed after 3 s, over 2 s @1;");
}

TEST_F(Check, ANameThatOnlySomeRecordingsKnowIsNoMistake) {
  game.begin("north", "Green");
  Game other;
  other.begin("south", "Blue");
  const pb::CheckReply reply =
      analyse({game.view(), other.view()},
              R"(check { rules: "[[rule]]\nnever = { to = 'Red' }" among { recordings: ["0", "1"] } })")
          .check();
  EXPECT_FALSE(reply.passed());
  ASSERT_EQ(reply.results_size(), 2);
  EXPECT_EQ(reply.results(0).verdict(), "pass");
  EXPECT_EQ(reply.results(1).verdict(), "unknown");
  EXPECT_THAT(reply.results(1).message(), HasSubstr(R"(no state "Red")"));
}

TEST_F(Check, NeverTogetherIgnoresTheOrderWithinAFrame) {
  const Slot north = game.begin("north", "Green");
  const Slot east = game.begin("east", "Red");
  const std::string rule = "never_together = [{ state = 'Green' }, { state = 'Green' }]";
  game.wait(1);
  game.go(east, "Green");
  game.go(north, "Red");
  game.wait(1);
  EXPECT_THAT(verdict(rule), StartsWith("pass"));
  game.go(north, "Green");
  game.wait(1);
  game.go(east, "Red");
  EXPECT_EQ(verdict(rule), "fail: north was in Green while east was in Green @2;");
}

TEST_F(Check, NoFindingsFailsOnTheKindsThatItNames) {
  game.add(game.begin("north", "Green"), {.kind = Kind::refusal, .reason = Reason::cycle_cut});
  EXPECT_THAT(verdict("no_findings = true"), StartsWith("fail: north had transitions"));
  EXPECT_THAT(verdict("no_findings = ['stuck']"), StartsWith("pass"));
}

TEST_F(Check, WhatIsHiddenIsUnknown) {
  const std::string rule = "never = { from = 'Green', to = 'Red' }\n";
  EXPECT_EQ(verdict(rule), "unknown: the recording is empty");
  const Slot north = game.begin("north", "Green");
  EXPECT_EQ(verdict(rule + "machine = 'nort'"),
            R"(unknown: it matches no machine "nort"; did you mean "north"?)");
  game.go(game.begin("east", "Green", {.polled = true}), "Red");
  EXPECT_EQ(verdict(rule), "unknown: east is polled, so a brief state may be missing");
  EXPECT_THAT(verdict(rule + "machine = 'north'"), StartsWith("pass"));
  game.wait(1);
  game.go(north, "Red");
  game.go(north, "Green");
  game.drop();
  EXPECT_THAT(verdict(rule + "machine = 'north'"), StartsWith("unknown: a gap hides 2 records"));
  game.go(north, "Red");
  EXPECT_THAT(verdict(rule), StartsWith("fail: north"));
}

TEST_F(Check, AMistakeGetsItsLineAndTheNearestName) {
  game.begin("north", "Green");
  for (const auto& [rule, message] : std::vector<std::pair<std::string, std::string>>{
           {"\nnever = { to = 'Gren' }",
            R"(line 3 of the rules: no state "Gren" in chart Enemy; did you mean "Green"?)"},
           {"chart = 'Enemi'\nno_findings = true",
            R"(line 2 of the rules: no chart "Enemi"; did you mean "Enemy"?)"},
           {"state = 'Red'\nat_mots = 1",
            R"(line 3 of the rules: "at_mots" is not a key of a rule; did you mean "at_most"?)"},
           {"state = 'Red'\nat_most = 'soon'", "line 3 of the rules: at_most must be a length of time"},
           {"state = 'Red'", "line 1 of the rules: a rule with state also needs at_most"},
           {"no_findings = ['stuk']", R"(did you mean "stuck"?)"},
           {"no_findings = false", "no_findings must be true"},
           {"never = {}", "never needs a key"},
           {"never = { to = 'Red' }\nno_findings = true", "cannot share a rule"},
           {"state = Red", "line 2 of the rules: not valid TOML"},
           {std::string(70'000, '#'), "over 64 KiB"}}) {
    EXPECT_THAT(verdict(rule), HasSubstr(message));
  }
  EXPECT_THROW(static_cast<void>(check(game.view(), "# nothing")), Error);
}

}  // namespace
}  // namespace statescope::test
