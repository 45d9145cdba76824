// One client's WebSocket: requests in, replies out in any order.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "server/api/threads.hpp"
#include "server/channel.hpp"
#include "server/control/hub.hpp"

namespace statescope::api {

class Viewer : public Receiver, public std::enable_shared_from_this<Viewer> {
 public:
  Viewer(control::Hub& hub, Threads& calls, std::shared_ptr<Channel> channel)
      : hub_(hub), calls_(calls), channel_(std::move(channel)) {}

  bool receive(Frame frame) override;
  void left() override;

 private:
  void start(pb::Request request, bool json);
  void answer(const pb::Request& request, bool json, const std::stop_source& stop);
  void send(const pb::Reply& reply, bool json);

  control::Hub& hub_;
  Threads& calls_;
  std::shared_ptr<Channel> channel_;
  std::mutex mutex_;
  // By Request.id, which a client need not make unique.
  std::multimap<std::uint32_t, std::stop_source> running_;
};

}  // namespace statescope::api
