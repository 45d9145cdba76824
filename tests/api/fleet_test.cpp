// A short tour of a fleet in one process, for the sanitizers. tests/e2e/fleet has the faults.
#include <gmock/gmock.h>

#include <thread>

#include "server/api/serve.hpp"
#include "tests/api/client.hpp"
#include "tests/bench/process.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

class FleetTest : public testing::Test {
 protected:
  FleetTest() {
    const std::string mark = "client connections on ";
    std::string line;
    do {
      line = nats.line();
      if (line.empty()) throw std::runtime_error("nats-server did not start; scripts/test unpacks it");
    } while (line.find(mark) == std::string::npos);
    const cluster::Options fleet{.urls = line.substr(line.find(mark) + mark.size()), .batch_streams = 2};
    a.emplace(api::ServeOptions{.port = 0, .data = folder / "a", .fleet = fleet});
    b.emplace(api::ServeOptions{.port = 0, .data = folder / "b", .fleet = fleet});
    eventually([&] { return a->become_ready() && b->become_ready(); });
  }

  template <class Condition>
  static void eventually(Condition holds) {
    for (int tries = 0; !holds(); ++tries) {
      if (tries == 3000) throw std::runtime_error("gave up waiting");
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

  // Skips messages of other kinds.
  static pb::ServerMessage hear(SocketClient& game, pb::ServerMessage::MessageCase kind) {
    pb::ServerMessage message;
    while (message.message_case() != kind) message.ParseFromString(game.receive().value().bytes);
    return message;
  }

  static void say(SocketClient& game, const std::vector<pb::GameMessage>& messages) {
    for (const pb::GameMessage& message : messages) game.send({message.SerializeAsString()});
  }

  TempFolder folder;
  bench::Process nats{
      {"sh", "-c",
       "PATH=\"$PATH:/usr/sbin:$0/usr/sbin\" exec nats-server -a 127.0.0.1 -p -1 -js -sd \"$1\" 2>&1",
       UNPACKED, folder.path().string()}};
  std::optional<api::Server> a;
  std::optional<api::Server> b;
};

TEST_F(FleetTest, AGameIsCommandedFromAfarMovesEndsAndIsFetched) {
  SocketClient first(a->port(), "game");
  say(first, {hello(), catalog(), batch(0, 1, {begin(1, 1, "north")})});
  EXPECT_EQ(hear(first, pb::ServerMessage::kAck).ack().position(), 1);

  HttpClient client(b->port());
  client.send("POST", "/api/v1/force", R"({"machine": "north", "state": "Red", "timeout": 60})");
  const std::string command = std::to_string(hear(first, pb::ServerMessage::kCommand).command().id());
  say(first, {batch(1, 2, {{1, Does::green_red}}),
              parse<pb::GameMessage>(R"({"outcome": {"command": ")" + command +
                                     R"(", "results": [{"machine": 1, "taken": true}]}})")});
  EXPECT_THAT(client.receive().body, testing::HasSubstr(R"("states":["Red"])"));
  EXPECT_EQ(hear(first, pb::ServerMessage::kAck).ack().position(), 2);
  EXPECT_EQ(client.post("note", R"({"text": "seen"})").status, 200);
  EXPECT_EQ(client.post("add_breakpoint", R"({"breakpoint": {"match": {"enters": "Red"}}})").status, 200);
  const Response copy = client.get("/api/v1/file/run-0001");
  EXPECT_EQ(copy.status, 200);

  HttpClient waiter(a->port());
  waiter.send("POST", "/api/v1/wait",
              R"({"recording": "run", "machine": "north", "state": "Green", "timeout": 60})");
  SocketClient second(b->port(), "game");
  say(second, {hello()});
  const pb::Welcome welcome = hear(second, pb::ServerMessage::kWelcome).welcome();
  EXPECT_EQ(welcome.position(), 2);
  EXPECT_EQ(welcome.breakpoints().breakpoints_size(), 1);
  say(second, {batch(2, 3, {{1, Does::red_green}}), goodbye(3)});
  EXPECT_TRUE(parse<pb::WaitReply>(waiter.receive().body).reached());

  eventually([&] { return client.get("/metrics").body.find("building_recordings 0") != std::string::npos; });
  EXPECT_EQ(parse<pb::RecordingInfo>(waiter.post("file", copy.body).body).id(), "run-0001-2");
  b.reset();
  const std::string original = R"({"recording": "run-0001"})";
  EXPECT_EQ(parse<pb::RecordingInfo>(waiter.post("recording", original).body).ended(), "clean");
  EXPECT_THAT(waiter.post("bookmarks", original).body, testing::HasSubstr("seen"));
  EXPECT_EQ(waiter.post("remove", original).status, 200);
}

}  // namespace
}  // namespace statescope::test
