// One client's WebSocket: requests in, replies out in any order.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "server/api/answer.hpp"
#include "server/api/threads.hpp"
#include "server/channel.hpp"

namespace statescope::api {

class Viewer : public Receiver, public std::enable_shared_from_this<Viewer> {
 public:
  Viewer(Commons& commons, Threads& threads, Caller caller, Ticket seat, std::shared_ptr<Channel> channel);

  bool receive(Frame frame) override;
  void left() override;

 private:
  void start(pb::Request request, bool json);
  void finish(const pb::Request& request, bool json, const std::stop_source& stop, Ticket ticket);
  void send(Answer answer, bool json);

  Commons& commons_;
  Threads& threads_;
  Answerer answerer_;
  Ticket seat_;
  std::shared_ptr<Channel> channel_;
  std::stop_callback<std::function<void()>> on_revoked_;
  std::mutex mutex_;
  // By Request.id, which a client need not make unique.
  std::multimap<std::uint32_t, std::stop_source> running_;
};

}  // namespace statescope::api
