// The limits on clients, made small.
#include <gmock/gmock.h>

#include <future>

#include "server/api/serve.hpp"
#include "server/api/sharing.hpp"
#include "server/error.hpp"
#include "tests/api/client.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

using testing::HasSubstr;

class LimitsTest : public testing::Test {
 protected:
  std::uint16_t serve() {
    return server.emplace(api::ServeOptions{.port = 0, .data = folder.path(), .limits = limits}).port();
  }

  std::unique_ptr<SocketClient> greet(const std::string& id) {
    auto game = std::make_unique<SocketClient>(server->port(), "game");
    game->send({hello(id).SerializeAsString()});
    return game;
  }

  TempFolder folder;
  api::Limits limits;
  std::optional<api::Server> server;
};

TEST_F(LimitsTest, AGameTooManyIsToldSoUntilAnotherLeaves) {
  limits.games = {.total = 9, .each_client = 1};
  serve();
  auto first = greet("run-0001");
  EXPECT_TRUE(first->receive());
  EXPECT_THAT(greet("run-0002")->close_reason(),
              HasSubstr("too many games at once: at most 1 for one client"));
  first.reset();
  while (!greet("run-0002")->receive()) {
  }
}

TEST_F(LimitsTest, SilentConnectionsMakeWayForNewOnesAndPushNoGameOut) {
  limits.waiting = 3;
  limits.header_time = std::chrono::hours(1);
  const std::uint16_t port = serve();
  const auto game = greet("run-0001");
  EXPECT_TRUE(game->receive());

  SocketClient mute(port, "game");
  HttpClient slow(port);
  slow.send_bytes("GET /api/v1/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\nPOST /api/v1/rec");
  EXPECT_EQ(slow.receive().status, 200);
  std::vector<std::unique_ptr<HttpClient>> idle;
  for (int count = 0; count < 20; ++count) {
    EXPECT_EQ(idle.emplace_back(std::make_unique<HttpClient>(port))->post("recordings").status, 200);
  }
  EXPECT_ANY_THROW(slow.receive());
  EXPECT_EQ(mute.close_reason(), "");
  EXPECT_TRUE(parse<pb::RecordingInfo>(HttpClient(port).post("recording").body).live());
}

TEST_F(LimitsTest, AHeaderThatKeepsTricklingIsCutOff) {
  limits.header_time = std::chrono::milliseconds(50);
  HttpClient slow(serve());
  slow.send_bytes("GET / HTTP/1.1\r\nX-Slow: ");
  const auto trickle = [&] {
    for (int sent = 0; sent < 10'000; ++sent) {
      slow.send_bytes("x");
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  };
  EXPECT_ANY_THROW(trickle());
}

TEST_F(LimitsTest, AnUploadInChunksAndATransferTooManyAreRefused) {
  limits.upload_bytes = 10;
  limits.transfers = {.total = 1, .each_client = 1};
  HttpClient uploader(serve());
  uploader.send_bytes(
      "POST /api/v1/file HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\nExpect: "
      "100-continue\r\n\r\n");
  EXPECT_EQ(uploader.receive().status, 100);
  EXPECT_THAT(HttpClient(server->port()).post("export").body,
              HasSubstr("too many exports, downloads and uploads"));
  uploader.send_bytes("b\r\n12345678901\r\n0\r\n\r\n");
  EXPECT_THAT(uploader.receive().body, HasSubstr("an upload is at most"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("server.lock"));
}

TEST_F(LimitsTest, AReplyWithNoRoomIsRefusedAndAShortOneIsNot) {
  limits.unread_bytes = {.total = 1, .each_client = 1};
  HttpClient client(serve());
  const auto game = greet("run-0001");
  game->send({catalog().SerializeAsString()});
  constexpr std::uint16_t page = 450;
  for (std::uint16_t first = 0; first < 10 * page; first += page) {
    std::vector<Line> lines;
    for (std::uint16_t slot = first + 1; slot <= first + page; ++slot)
      lines.push_back(begin(slot, slot, std::string(1000, 'm')));
    game->send({batch(first, 1, lines).SerializeAsString()});
  }
  game->send({goodbye(10 * page).SerializeAsString()});
  EXPECT_EQ(game->close_reason(), "");
  EXPECT_THAT(client.post("machines", R"({"limit": 9000})").body, HasSubstr("unread replies are at most"));
  EXPECT_EQ(client.post("machines", R"({"limit": 9})").status, 200);
}

TEST(Quota, KeepsEachClientAndAllOfThemWithinTheirShare) {
  api::Quota quota({.total = 5, .each_client = 3});
  api::Ticket held = quota.try_take("a", 3);
  EXPECT_TRUE(held);
  EXPECT_FALSE(quota.try_take("a", 1));
  EXPECT_FALSE(quota.try_take("b", 3));
  EXPECT_TRUE(quota.try_take("b", 2));
  held.reset();
  EXPECT_TRUE(quota.try_take("b", 3));
}

TEST(Turns, HoldOnlyTheLineThatIsFull) {
  api::Turns turns(1);
  api::Ticket going = turns.wait("greedy", {});
  std::stop_source stopped;
  stopped.request_stop();
  EXPECT_THROW(static_cast<void>(turns.wait("greedy", stopped.get_token())), Cancelled);
  EXPECT_TRUE(turns.wait("other", stopped.get_token()));
  auto next = std::async(std::launch::async, [&] { return turns.wait("greedy", {}); });
  going.reset();
  EXPECT_TRUE(next.get());
}

TEST(Lobby, TakesTheOldestPlaceOfTheAddressThatHasMost) {
  api::Lobby lobby(3);
  std::vector<int> evicted;
  std::vector<api::Ticket> places;
  places.reserve(5);
  for (int arrival = 0; arrival < 5; ++arrival) {
    places.push_back(
        lobby.enter(arrival == 0 ? "modest" : "greedy", [&, arrival] { evicted.push_back(arrival); }));
  }
  EXPECT_THAT(evicted, testing::ElementsAre(1, 2));
  places.clear();
  for (int arrival = 0; arrival < 3; ++arrival) places.push_back(lobby.enter("later", [] { FAIL(); }));
}

}  // namespace
}  // namespace statescope::test
