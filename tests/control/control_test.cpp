#include <gmock/gmock.h>

#include <future>

#include "server/control/arguments.hpp"
#include "server/control/commands.hpp"
#include "server/control/wait.hpp"
#include "tests/control/fake_game.hpp"

namespace statescope::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* red_button = R"({"machine": "north", "event": "RedButton", "timeout": 60})";
constexpr const char* now_red = R"({"taken": true, "states": [3]})";
constexpr const char* by_api = R"({"by": "api"})";

class ControlTest : public testing::Test {
 protected:
  ControlTest() { start(game, hello()); }

  // north and south are Green, at position 2.
  void start(std::optional<FakeGame>& which, const pb::GameMessage& greeting) {
    which.emplace(hub, greeting);
    which->say(catalog());
    which->record(batch(0, 1, {begin(1, 1, "north"), begin(2, 2, "south")}));
  }

  std::future<pb::CommandReply> run(pb::Verb verb, const std::string& request) {
    return std::async(std::launch::async,
                      [=, this] { return run_command(hub, verb, parse<pb::CommandRequest>(request), {}); });
  }

  std::future<pb::WaitReply> wait(const std::string& request) {
    return std::async(std::launch::async,
                      [=, this] { return wait_for_state(hub, parse<pb::WaitRequest>(request), {}); });
  }

  template <class Reply>
  static std::string error_of(std::future<Reply> call) {
    try {
      return "no error: " + call.get().ShortDebugString();
    } catch (const Error& error) {
      return error.what();
    }
  }

  TempFolder folder;
  control::Hub hub{folder.path(), {}, 1h};
  std::optional<FakeGame> game;
};

TEST_F(ControlTest, EachMachineOfAGlobAnswersForItself) {
  auto call =
      run(pb::VERB_SEND, R"({"machine": "*th", "event": "Hit", "data": "3", "by": "qa", "timeout": 60})");
  pb::Command command = game->command();
  EXPECT_THAT(command.machines(), ElementsAre(1, 2));
  EXPECT_EQ(command.value().integer(), 3);
  EXPECT_EQ(command.by(), "qa");
  command.mutable_machines()->RemoveLast();
  game->answer(command, now_red);
  command.set_machines(0, 2);
  game->answer(command, R"({"reason": "REASON_UNKNOWN_EVENT"})");
  const pb::CommandReply reply = call.get();
  EXPECT_THAT(reply.results(0).states(), ElementsAre("Red"));
  EXPECT_FALSE(reply.results(1).taken());
  EXPECT_THAT(reply.results(1).message(), HasSubstr("no event \"Hit\""));
  EXPECT_THAT(reply.results(1).states(), ElementsAre("Green"));
}

TEST_F(ControlTest, WrongNamesGetTheNearest) {
  EXPECT_THAT(error_of(run(pb::VERB_FORCE, R"({"machine": "nort", "state": "Red"})")),
              HasSubstr("\"north\"?"));
  EXPECT_THAT(error_of(run(pb::VERB_FORCE, R"({"machine": "north", "state": "Gren"})")),
              HasSubstr("\"Green\"?"));
  EXPECT_THAT(error_of(run(pb::VERB_PAUSE, R"({"chart": "Ligt"})")), HasSubstr("\"Light\"?"));
  EXPECT_THAT(error_of(wait(R"({"machine": "north", "state": "Gren", "timeout": 3600})")),
              HasSubstr("\"Green\"?"));
  EXPECT_THAT(error_of(wait(R"({"machine": "nort", "state": "Red", "timeout": 0})")),
              HasSubstr("\"north\"?"));
  EXPECT_THAT(error_of(run(pb::VERB_SEND, R"({"event": "RedButton"})")), HasSubstr("needs \"machine\""));
}

TEST_F(ControlTest, ACommandIsSentAgainUnchangedAfterAReconnection) {
  auto call = run(pb::VERB_SEND, red_button);
  const pb::Command first = game->command();
  game.emplace(hub, hello());
  EXPECT_EQ(game->welcome.position(), 2);
  const pb::Command again = game->command();
  EXPECT_EQ(again.SerializeAsString(), first.SerializeAsString());
  game->answer(again, now_red);
  EXPECT_TRUE(call.get().results(0).taken());
}

TEST_F(ControlTest, TheDeadlineIsOnTheGamesClock) {
  constexpr std::uint64_t clock = 7'000'000'000'000'000;
  pb::GameMessage greeting = hello();
  greeting.set_clock(clock);
  game.emplace(hub, greeting);
  auto call = run(pb::VERB_PAUSE, R"({"timeout": 1000})");
  const pb::Command command = game->command();
  EXPECT_THAT(command.machines(), ElementsAre(0));
  EXPECT_EQ((command.deadline() - clock) / 1'000'000'000, 1);
  game->answer(command, R"({"taken": true})");
  EXPECT_TRUE(call.get().results(0).taken());
}

TEST_F(ControlTest, SilenceDiffersFromNeverSent) {
  const std::string brief = R"({"machine": "north", "event": "RedButton", "timeout": 1})";
  EXPECT_EQ(run(pb::VERB_SEND, brief).get().results(0).reason(), pb::REASON_NO_ANSWER);
  game.reset();
  EXPECT_EQ(run(pb::VERB_SEND, brief).get().results(0).reason(), pb::REASON_EXPIRED);
}

TEST_F(ControlTest, ACommandIsSplitToFitTheGamesBuffer) {
  pb::GameMessage greeting = hello();
  greeting.mutable_hello()->set_max_message(1);
  game.emplace(hub, greeting);
  auto call = run(pb::VERB_PAUSE, R"({"chart": "light", "timeout": 60})");
  const pb::Command first = game->command();
  const pb::Command second = game->command();
  EXPECT_NE(first.id(), second.id());
  game->answer(second, R"({"taken": true})");
  game->answer(first, R"({"taken": true})");
  EXPECT_EQ(call.get().results_size(), 2);
}

TEST_F(ControlTest, ACommandReachesOnlyItsGame) {
  std::optional<FakeGame> other;
  pb::GameMessage closed = hello("run-0002");
  closed.mutable_hello()->set_allow_control(false);
  start(other, closed);
  EXPECT_THAT(error_of(run(pb::VERB_SEND, red_button)),
              testing::AllOf(HasSubstr("run-0001"), HasSubstr("run-0002")));
  const auto refused = run(pb::VERB_PAUSE, R"({"recording": "run-0002"})").get().results(0);
  EXPECT_EQ(refused.reason(), pb::REASON_NOT_ALLOWED);
  EXPECT_THAT(refused.message(), HasSubstr(".allow_control = true"));

  other->record(batch(2, 2, {{1, Does::end}}));
  EXPECT_EQ(run(pb::VERB_PAUSE, R"({"recording": "run-0002", "machine": "north"})").get().results(0).reason(),
            pb::REASON_ENDED);
  auto call = run(pb::VERB_SEND, red_button);
  game->answer(game->command(), now_red);
  EXPECT_TRUE(call.get().results(0).taken());
}

TEST_F(ControlTest, UntilSeesAStateThatWasLeftBeforeTheOutcomeCame) {
  auto call =
      run(pb::VERB_SEND, R"({"machine": "north", "event": "RedButton", "until": "Orange", "timeout": 60})");
  const pb::Command command = game->command();
  game->say(batch(
      2, 2,
      {{1, Does::green_red, by_api}, {1, Does::red_green}, {1, Does::green_orange}, {1, Does::orange_red}}));
  game->answer(command, now_red);
  EXPECT_TRUE(call.get().results(0).reached());
}

TEST_F(ControlTest, UntilIgnoresAVisitBeforeTheCommandAndOtherMachines) {
  auto call =
      run(pb::VERB_SEND, R"({"machine": "north", "event": "RedButton", "until": "Orange", "timeout": 60})");
  const pb::Command command = game->command();
  game->say(batch(2, 2, {{1, Does::green_orange}, {1, Does::orange_red, by_api}}));
  game->answer(command, now_red);
  game->say(batch(4, 3, {{2, Does::green_orange}, {1, Does::end}}));
  EXPECT_FALSE(call.get().results(0).reached());
}

TEST_F(ControlTest, WaitSeesAStateWithNoLength) {
  auto call = wait(R"({"machine": "south", "state": "red", "timeout": 60})");
  for (std::uint64_t position = 2; call.wait_for(1ms) != std::future_status::ready; position += 2) {
    game->say(batch(position, position, {{2, Does::green_red}, {2, Does::red_green}}));
  }
  const pb::WaitReply reply = call.get();
  EXPECT_TRUE(reply.reached());
  EXPECT_EQ(reply.machine_id(), 2);
  EXPECT_FALSE(wait(R"({"machine": "north", "state": "Red", "timeout": 0})").get().reached());
}

TEST_F(ControlTest, WaitOutlastsTheGamesStart) {
  game.reset();
  auto call = wait(R"({"machine": "north", "state": "Green", "timeout": 60})");
  start(game, hello("run-0002"));
  EXPECT_TRUE(call.get().reached());
}

TEST_F(ControlTest, BreakpointsReachThisRunAndTheNextAndOutliveTheServer) {
  hub.breakpoints.add("village", parse<pb::Breakpoint>(R"({"match": {"enters": "Green"}})"));
  hub.breakpoints.add("city", parse<pb::Breakpoint>(R"({"match": {"enters": "Red"}})"));
  EXPECT_EQ(game->next(pb::ServerMessage::kBreakpoints).breakpoints().breakpoints(0).match().enters(), "Red");
  EXPECT_EQ(FakeGame(hub, hello("run-0002")).welcome.breakpoints().breakpoints_size(), 1);
  EXPECT_THROW(hub.breakpoints.remove("city", 1), Error);
  EXPECT_THROW(hub.breakpoints.remove("city", 0), Error);
  hub.breakpoints.remove("city", 2);
  EXPECT_EQ(game->next(pb::ServerMessage::kBreakpoints).breakpoints().breakpoints_size(), 0);
  EXPECT_EQ(control::Breakpoints(folder.path(), hub.games, hub.changes).list("village").breakpoints_size(),
            1);
}

TEST_F(ControlTest, ALateRemoveCannotHitANewerBreakpoint) {
  const std::uint32_t id = hub.breakpoints.add("city", {}).breakpoints(0).id();
  hub.breakpoints.remove("city", id);
  hub.breakpoints.add("city", {});
  EXPECT_THROW(hub.breakpoints.remove("city", id), Error);
}

TEST_F(ControlTest, WatchingEndsByItself) {
  hub.games.watch("run-0001", {2});
  EXPECT_THAT(game->next(pb::ServerMessage::kWatched).watched().machines(), ElementsAre(2));
  hub.games.heard("run-0001", 0, Clock::now() + 1min);
  EXPECT_THAT(game->next(pb::ServerMessage::kWatched).watched().machines(), testing::IsEmpty());
}

TEST(Data, BecomesTheValueThatItLooksLike) {
  const auto read = [](const std::string& json) { return control::value_from_json(json).ShortDebugString(); };
  EXPECT_EQ(read(" 9007199254740993\n"), "integer: 9007199254740993");
  EXPECT_EQ(read("2.5"), "number: 2.5");
  EXPECT_EQ(read("false"), "boolean: false");
  EXPECT_EQ(read("\"3\""), "text: \"3\"");
  EXPECT_EQ(read("[1, 2]"), "vector { parts: 1 parts: 2 }");
  EXPECT_EQ(read("[1]"), "json: \"[1]\"");
  EXPECT_EQ(read("null"), "");
  EXPECT_THROW(read("{"), Error);
  EXPECT_THROW(read('"' + std::string(1024, 'x') + '"'), Error);
}

}  // namespace
}  // namespace statescope::test
