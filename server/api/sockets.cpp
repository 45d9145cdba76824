#include "server/api/sockets.hpp"

#include "server/access/secrets.hpp"
#include "server/api/login.hpp"
#include "server/api/methods.hpp"
#include "server/api/viewer.hpp"
#include "server/control/session.hpp"

namespace statescope::api {
namespace {

// A game shows its token in its Hello, since a web game cannot set a header. It waits in the lobby until
// then.
class GameDoor {
 public:
  GameDoor(Commons& commons, pb::Role role, std::string address, const std::shared_ptr<Channel>& channel)
      : commons_(commons),
        role_(role),
        address_(std::move(address)),
        channel_(channel),
        place_(commons.lobby.enter(address_, [channel] { channel->cut(); })) {}

  std::string admit(const pb::Hello& hello) {
    commons_.gate.expect_ready();
    const Caller caller = identify(hello);
    place_ = commons_.games.take(caller.client, "games");
    on_revoked_.emplace(caller.pass.revoked,
                        [channel = channel_] { channel->close(access::unauthorized().what()); });
    if (caller.pass.name.empty()) return {};
    return access::hash_of(hello.key().empty() ? "token " + caller.pass.name : "key " + hello.key());
  }

 private:
  // A game logs each reason that differs from the last, so a wrong token always gets the same.
  [[nodiscard]] Caller identify(const pb::Hello& hello) const {
    try {
      return {commons_.gate, {.token = hello.token(), .address = address_}, role_};
    } catch (const Error& refusal) {
      if (refusal.code() == pb::Error::CODE_BUSY) throw access::unauthorized();
      throw;
    }
  }

  Commons& commons_;
  pb::Role role_;
  std::string address_;
  std::shared_ptr<Channel> channel_;
  // In the lobby, and then among the games.
  Ticket place_;
  std::optional<std::stop_callback<std::function<void()>>> on_revoked_;
};

}  // namespace

MakeReceiver receiver_for(Commons& commons, Threads& threads, const Exchange::Request& request) {
  const Route* route = find_route(request.path());
  if (route != nullptr && route->kind == Route::Kind::viewer) {
    const Caller caller(commons.gate, shown_by(request), route->role);
    return [&commons, &threads, caller,
            seat = commons.viewers.take(caller.client, "viewers")](const auto& channel) {
      return std::make_shared<Viewer>(commons, threads, caller, seat, channel);
    };
  }
  if (route == nullptr || route->kind != Route::Kind::game) {
    throw Error::not_found("WebSockets are at /api/v1/game and /api/v1/viewer");
  }
  return [&commons, &threads, route, address = request.address](const auto& channel) {
    const auto door = std::make_shared<GameDoor>(commons, route->role, address, channel);
    auto session = std::make_shared<control::Session>(
        commons.hub, channel, [door](const pb::Hello& hello) { return door->admit(hello); });
    if (!threads.start([session] { session->run(); })) {
      throw Error(pb::Error::CODE_BUSY, "the server can start no more threads");
    }
    return session;
  };
}

}  // namespace statescope::api
