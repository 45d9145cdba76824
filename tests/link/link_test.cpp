#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "link/socket.hpp"
#include "tests/link/scripted_server.hpp"
#include "tests/report/door.hpp"

namespace statescope::test {
namespace {

using namespace std::chrono_literals;
using Message = v1::GameMessage;
using testing::HasSubstr;

constexpr const char* push_command =
    R"(command { id: 77 deadline: 9000000000000000 verb: VERB_SEND machines: 1 name: "Push" by: "qa" })";

class Link : public testing::Test {
 protected:
  void start(ScopeOptions options = {}) {
    options.url = server.url();
    if (options.flush_timeout == ScopeOptions().flush_timeout) options.flush_timeout = 10ms;
    scope = std::make_unique<Scope>(std::move(options));
    door = std::make_unique<Door>(door_chart(*scope), "front");
    door->set_state(DoorState::closed);
    scope->tick(1ms);
  }

  v1::Hello welcome(int position = 0) {
    v1::Hello hello = server.accept();
    server.send("welcome { position: " + std::to_string(position) + " }");
    return hello;
  }

  ScriptedServer server;
  std::unique_ptr<Scope> scope;
  std::unique_ptr<Door> door;
};

TEST_F(Link, SaysHelloThenSendsItsCatalogBeforeItsRecords) {
  start({.game = "city", .build = "b1", .tags = {{"map", "harbour"}}, .allow_control = true});
  const v1::Hello hello = welcome();
  EXPECT_EQ(hello.protocol(), 1);
  EXPECT_EQ(hello.recording(), scope->recording());
  EXPECT_EQ(hello.game() + hello.build() + hello.tags().at("map"), "cityb1harbour");
  EXPECT_TRUE(hello.allow_control());
  EXPECT_EQ(server.await(Message::kCatalog).catalog().charts(0).name(), "Door");
  EXPECT_EQ(server.await(Message::kBatch).batch().details(0).name(), "front");
}

TEST_F(Link, ResumesTheSameRecordingWhereTheServerLeftOff) {
  start();
  const std::string recording = welcome().recording();
  server.await(Message::kBatch);
  door->handle("Push");
  EXPECT_EQ(server.await(Message::kBatch).batch().position(), 1);

  EXPECT_EQ(welcome(0).recording(), recording);
  EXPECT_EQ(server.await(Message::kBatch).batch().position(), 0);
  welcome(1);
  EXPECT_EQ(server.await(Message::kBatch).batch().position(), 1);
}

TEST_F(Link, AServerThatLacksAcknowledgedRecordsGetsASnapshot) {
  start();
  welcome();
  server.await(Message::kBatch);
  welcome(1);
  server.await(Message::kCatalog);
  welcome(0);
  const v1::Snapshot snapshot = server.await(Message::kSnapshot).snapshot();
  EXPECT_EQ(snapshot.position(), 1);
  EXPECT_EQ(snapshot.machines(1).name(), "front");
}

TEST_F(Link, AFullBufferLeavesAGapThatIsCountedExactly) {
  start({.buffer_bytes = 10'000});
  for (int i = 0; i < 1'000'000; ++i) door->handle("Push");
  welcome();
  const v1::Snapshot snapshot = server.await(Message::kSnapshot).snapshot();
  EXPECT_EQ(snapshot.transitions(), snapshot.position() - 1);
  EXPECT_EQ(snapshot.machines(1).leaves(0).state(), snapshot.transitions() % 2 + 1);
  EXPECT_EQ(server.await(Message::kBatch).batch().position(), snapshot.position());
}

TEST_F(Link, ACommandRunsOnceAcrossAReconnectionAndItsRecordPrecedesItsOutcome) {
  start({.allow_control = true});
  welcome();
  server.await(Message::kBatch);
  server.send(push_command);
  while (door->state != DoorState::open) scope->poll();
  EXPECT_EQ(server.await(Message::kBatch).batch().details(0).by(), "qa");
  EXPECT_TRUE(server.await(Message::kOutcome).outcome().results(0).taken());

  welcome(2);
  server.send(push_command);
  EXPECT_EQ(server.await(Message::kOutcome).outcome().results(0).states(0), 2);
  scope->poll();
  EXPECT_EQ(door->state, DoorState::open);
}

TEST_F(Link, ACommandExpiresInAGameThatDoesNotPoll) {
  start({.allow_control = true});
  welcome();
  const std::uint64_t soon = server.await(Message::kBatch).clock() + 1000;
  server.send("command { id: 1 verb: VERB_SEND machines: 1 name: 'Push' deadline: " + std::to_string(soon) +
              " }");
  EXPECT_EQ(server.await(Message::kOutcome).outcome().results(0).reason(), v1::REASON_EXPIRED);
  scope->poll();
  EXPECT_EQ(door->state, DoorState::closed);
}

TEST_F(Link, WithoutOptingInACommandIsRefusedWithTheLineThatAllowsIt) {
  start();
  welcome();
  server.send(push_command);
  EXPECT_THAT(server.await(Message::kOutcome).outcome().results(0).message(),
              HasSubstr(".allow_control = true"));
}

TEST_F(Link, BreakpointsThatAreWaitedForCatchTheFirstEntry) {
  const std::jthread serving([&] {
    server.accept();
    server.send(
        "welcome { breakpoints { breakpoints { id: 1 action: ACTION_PAUSE_ALL match { enters: 'Closed' } } } "
        "}");
  });
  start({.allow_control = true, .wait_for_breakpoints = 60s});
  EXPECT_TRUE(scope->paused());
}

TEST_F(Link, ShutdownSucceedsOnceGoodbyeIsAcknowledged) {
  start({.flush_timeout = 60s});
  welcome();
  const std::jthread serving([&] {
    EXPECT_EQ(server.await(Message::kGoodbye).goodbye().position(), 1);
    server.send("ack { position: 1 ended: true }");
  });
  EXPECT_TRUE(scope->shutdown());
}

TEST_F(Link, ShutdownGivesUpOnAStalledServer) {
  start({.log = [](std::string_view) {}});
  welcome();
  EXPECT_FALSE(scope->shutdown());
}

TEST_F(Link, ShutdownDoesNotWaitForAServerThatIsNotThere) {
  server.stop_listening();
  start({.flush_timeout = 1h});
  EXPECT_FALSE(scope->shutdown());
}

TEST_F(Link, TheServersReasonForClosingReachesTheGamesLog) {
  std::promise<std::string> logged;
  start({.log = [&, first = true](std::string_view line) mutable {
    if (std::exchange(first, false)) logged.set_value(std::string(line));
  }});
  server.accept();
  server.refuse("protocol 1 is too old");
  EXPECT_THAT(logged.get_future().get(), HasSubstr("protocol 1 is too old"));
  scope.reset();
}

TEST(Address, IsReadAsPeopleTypeIt) {
  const auto read = [](const char* url) {
    const auto address = link::parse_address(url);
    return address ? address->host + " " + address->port + " " + address->url() : "refused";
  };
  EXPECT_EQ(read(" HTTP://localhost:80/?machine=1\r\n"), "localhost 80 http://localhost");
  EXPECT_EQ(read("localhost"), "localhost 7867 http://localhost:7867");
  EXPECT_EQ(read("HTTPS://Scope.Example"), "scope.example 443 https://scope.example");
  EXPECT_EQ(read("ws://[::1]:9/scope/"), "::1 9 http://[::1]:9/scope");
  for (const char* wrong :
       {"", "ftp://localhost", "http://localhost:99999", "http://localhost:x", "http://a@b", "a b"}) {
    EXPECT_EQ(read(wrong), "refused") << wrong;
  }
}

}  // namespace
}  // namespace statescope::test
