#include <gmock/gmock.h>

#include <array>

#include "server/api/serve.hpp"
#include "server/error.hpp"
#include "tests/api/client.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array<api::Asset, 1> dashboard{{{"/index.html", "<title>Statescope</title>"}}};

Frame binary(const google::protobuf::Message& message) { return {message.SerializeAsString()}; }
Frame text(const std::string& json) { return {json, true}; }

class ServerTest : public testing::Test {
 protected:
  // north is Green, at position 1, which is committed.
  std::unique_ptr<SocketClient> start_game(const std::string& id = "run-0001") {
    auto game = std::make_unique<SocketClient>(port(), "game");
    for (const auto& message : {hello(id), catalog(), batch(0, 1, {begin(1, 1, "north")})})
      game->send(binary(message));
    EXPECT_TRUE(next(*game).has_welcome());
    EXPECT_EQ(next(*game).ack().position(), 1);
    return game;
  }

  static pb::ServerMessage next(SocketClient& game) {
    pb::ServerMessage message;
    EXPECT_TRUE(message.ParseFromString(game.receive().value().bytes));
    return message;
  }

  static pb::Reply reply(SocketClient& viewer) { return parse<pb::Reply>(viewer.receive().value().bytes); }

  [[nodiscard]] std::uint16_t port() const { return server->port(); }
  [[nodiscard]] HttpClient http() const { return HttpClient(port()); }
  [[nodiscard]] pb::RecordingInfo info() const {
    return parse<pb::RecordingInfo>(http().post("recording").body);
  }

  TempFolder folder;
  api::ServeOptions options{
      .port = 0, .data = folder / "data", .dashboard = dashboard, .grace = std::chrono::hours(1)};
  std::optional<api::Server> server{options};
};

TEST_F(ServerTest, AJsonGameIsRecordedAndCommandedByName) {
  SocketClient game(port(), "game");
  game.send(text(to_json(hello())));
  game.send(text(R"({"report": {"entries": [{"machine": "door", "to": "Shut"}]}})"));
  const auto heard = [&] { return parse<pb::ServerMessage>(game.receive().value().bytes); };
  EXPECT_TRUE(heard().has_welcome());
  EXPECT_EQ(heard().ack().position(), 1);

  HttpClient client(port());
  client.send("POST", "/api/v1/force", R"({"machine": "door", "state": "Open", "timeout": 60})");
  const pb::Command command = heard().command();
  EXPECT_THAT(command.names(), testing::ElementsAre("door"));
  game.send(text(R"({"report": {"entries": [{"machine": "door", "to": "Open", "by": "api"}]}})"));
  game.send(text(R"({"outcome": {"command": ")" + std::to_string(command.id()) +
                 R"(", "results": [{"machine": 1, "taken": true}]}})"));
  EXPECT_THAT(parse<pb::CommandReply>(client.receive().body).results(0).states(),
              testing::ElementsAre("Open"));

  game.send(text(R"({"goodbye": {"position": 2}})"));
  while (!heard().ack().ended()) {
  }
  EXPECT_EQ(game.close_reason(), "");
  EXPECT_EQ(info().ended(), "clean");
  EXPECT_FALSE(std::filesystem::exists(options.data / "run-0001.statescope-wal"));
}

TEST_F(ServerTest, AWrongMessageClosesThatConnectionWithAReason) {
  const auto bystander = start_game("run-0002");
  const std::vector<std::pair<Frame, std::string>> cases{
      {{"\xFF\xFF"}, "not a GameMessage"},
      {text(R"({"bach": {}})"), "bach"},
      {{std::string(512 * 1024 + 1, '\0')}, "at most 512 KiB"},
      {binary(batch(9, 2, {{1, Does::green_red}})), "the next is 1"},
      {binary(hello()), "only one Hello"},
  };
  start_game();
  for (const auto& [frame, reason] : cases) {
    SocketClient game(port(), "game");
    game.send(binary(hello()));
    EXPECT_EQ(next(game).welcome().position(), 1);
    game.send(frame);
    EXPECT_THAT(game.close_reason(), HasSubstr(reason));
  }
  SocketClient rude(port(), "game");
  rude.send(binary(catalog()));
  EXPECT_THAT(rude.close_reason(), HasSubstr("Hello"));
  bystander->send(binary(batch(1, 2, {{1, Does::green_red}})));
  EXPECT_EQ(next(*bystander).ack().position(), 2);
}

TEST_F(ServerTest, AGameThatReturnsTakesOverFromItsDeadConnectionAndARestartedServer) {
  const auto dead = start_game();
  SocketClient game(port(), "game");
  game.send(binary(hello()));
  EXPECT_EQ(next(game).welcome().position(), 1);
  EXPECT_FALSE(dead->receive());

  server.emplace(options);
  EXPECT_EQ(info().ended(), "abrupt");
  SocketClient again(port(), "game");
  again.send(binary(hello()));
  EXPECT_EQ(next(again).welcome().position(), 1);
  EXPECT_TRUE(info().live());
  EXPECT_FALSE(info().has_ended());
}

TEST_F(ServerTest, ForeignHostsAndOriginsAreRefusedBeforeRouting) {
  const std::string own = "http://127.0.0.1:" + std::to_string(port());
  EXPECT_EQ(http().get("/", {{"Origin", own}}).body, dashboard[0].bytes);
  EXPECT_EQ(http().get("/", {{"Host", "[::1]:9"}}).status, 200);
  const std::vector<Headers> foreign{
      {{"Host", "site.example"}},
      {{"Host", "localhost.site.example"}},
      {{"Host", "site.example:80"}, {"Origin", "http://site.example:80"}},
      {{"Host", ""}},
      {{"Origin", "null"}},
      {{"Origin", "http://127.0.0.1:1"}},
      {{"Origin", own + ".site.example"}},
  };
  for (Headers headers : foreign) {
    EXPECT_EQ(http().get("/no/such/path", headers).status, 403);
    headers.insert({{"Connection", "Upgrade"}, {"Upgrade", "websocket"}});
    EXPECT_EQ(http().get("/api/v1/viewer", headers).status, 403);
  }
}

TEST_F(ServerTest, EveryFailureHasOneShape) {
  const auto expect = [](const Response& response, unsigned status, const std::string& words) {
    EXPECT_EQ(response.status, status);
    EXPECT_THAT(parse<pb::Reply>(response.body).error().message(), HasSubstr(words));
  };
  HttpClient client(port());
  expect(client.post("machines"), 404, "no recording yet");
  expect(client.post("machines", R"({"limt": 3})"), 400, "limt");
  expect(client.get("/api/v1/machines"), 400, "takes POST");
  expect(client.post("machines?since=x"), 400, "since");
  expect(client.post("file", "time,machine"), 422, "the uploaded file is not a recording");
  expect(client.post("machine"), 404, "\"machines\"?");
  expect(client.get("/%FF"), 404, "nothing is at this path");
  expect(http().post("send", std::string(600'000, ' ')), 413, "512 KiB");
  client.send_bytes("not http\r\n\r\n");
  expect(client.receive(), 400, "not valid HTTP");
}

TEST_F(ServerTest, StartingSaysWhatToDo) {
  const auto start = [](const api::ServeOptions& wrong) { return [=] { const api::Server second(wrong); }; };
  EXPECT_THAT(start({.port = port()}), ThrowsMessage<Error>(HasSubstr("is in use")));
  EXPECT_THAT(start({.port = 0, .bind = "lan"}), ThrowsMessage<Error>(HasSubstr("IP address")));
  EXPECT_THAT(start(options), ThrowsMessage<Error>(HasSubstr("another server")));
}

TEST_F(ServerTest, AFollowingViewerIsHeldUntilSomethingChanges) {
  const auto game = start_game();
  SocketClient viewer(port(), "viewer");
  viewer.send(text(R"({"id": 1, "since": 0, "machines": {"values": true}})"));
  const std::string since = std::to_string(reply(viewer).version());
  EXPECT_THAT(next(*game).watched().machines(), testing::ElementsAre(1));
  viewer.send(text(R"({"id": 2, "since": )" + since + R"(, "machines": {}})"));
  viewer.send(text(R"({"id": 3, "since": )" + since + R"(, "machines": {}})"));
  viewer.send(text(R"({"id": 2, "cancel": true})"));
  viewer.send(text(R"({"id": 4, "recordings": {}})"));
  EXPECT_EQ(reply(viewer).id(), 4);
  game->send(binary(batch(1, 2, {{1, Does::green_red}})));
  const pb::Reply changed = reply(viewer);
  EXPECT_EQ(changed.id(), 3);
  EXPECT_EQ(changed.machines().machines(0).states(0).path(), "Red");
  viewer.send(text(R"({"id": 5})"));
  EXPECT_EQ(reply(viewer).error().code(), pb::Error::CODE_INVALID);
}

TEST_F(ServerTest, CallsAreBoundedAndEndWithTheirClientOrTheServer) {
  const std::string endless = R"({"machine": "north", "state": "Red", "timeout": 3600})";
  SocketClient viewer(port(), "viewer");
  for (int call = 0; call < 65; ++call) viewer.send(text(R"({"wait": )" + endless + "}"));
  EXPECT_EQ(reply(viewer).error().code(), pb::Error::CODE_BUSY);
  HttpClient leaving(port());
  leaving.send("POST", "/api/v1/wait", endless);
  EXPECT_TRUE(leaving.leave());
  server.reset();
  EXPECT_FALSE(viewer.receive());
}

TEST_F(ServerTest, ALiveRecordingDownloadsWholeAndUploadsElsewhere) {
  const auto game = start_game();
  HttpClient client(port());
  EXPECT_EQ(client.post("note", R"({"text": "too late", "time": 9})").status, 400);
  EXPECT_EQ(client.post("note", R"({"text": "look here"})").status, 200);
  const Response file = client.get("/api/v1/file/run");
  EXPECT_THAT(file.headers.at("Content-Disposition"), HasSubstr("run-0001.statescope"));
  EXPECT_THAT(client.post("export", R"({"format": "csv"})").body, HasSubstr("north,Light,began"));

  const TempFolder elsewhere;
  const api::Server other({.port = 0, .data = elsewhere.path()});
  HttpClient uploader(other.port());
  EXPECT_EQ(parse<pb::RecordingInfo>(uploader.post("file", file.body).body).position(), 1);
  EXPECT_THAT(uploader.post("bookmarks").body, HasSubstr("look here"));
  EXPECT_THAT(uploader.post("file", file.body.substr(0, 20'000)).body, HasSubstr("truncated"));
  EXPECT_EQ(uploader.post("remove", R"({"recording": "run-0001"})").status, 200);
  EXPECT_THAT(elsewhere.names(), testing::ElementsAre("server.lock"));
}

}  // namespace
}  // namespace statescope::test
