// One connection of a game, from its Hello to its Goodbye.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "server/control/hub.hpp"
#include "server/ingest/lease.hpp"

namespace statescope::control {

// The network thread queues frames, and `run` takes them on a thread of its own, which does the disk work.
class Session : public Receiver {
 public:
  // Gives the owner of the recording, for Archive::lease. Throws Error to turn the game away.
  using Admit = std::function<std::string(const pb::Hello&)>;

  Session(Hub& hub, std::shared_ptr<Channel> channel, Admit admit = {})
      : hub_(hub), admit_(std::move(admit)), link_{.channel = std::move(channel)} {}

  bool receive(Frame frame) override;
  void left() override;

  // Returns once the game has left, or the connection was closed for a fault.
  void run();

 private:
  struct Arrival {
    Frame frame;
    Clock::time_point time;
  };

  void converse();
  [[nodiscard]] std::optional<Arrival> next(Clock::time_point deadline);
  // False if the game was turned away.
  [[nodiscard]] bool greet(std::string_view message, const Arrival& arrival);
  // False after a Goodbye.
  [[nodiscard]] bool take(std::string_view message, Clock::time_point received);
  void commit();
  void acknowledge(model::Position position, bool ended);

  Hub& hub_;
  Admit admit_;
  bool admitted_ = false;
  Link link_;
  std::string recording_;
  std::unique_ptr<ingest::Lease> lease_;
  model::Position acknowledged_ = 0;
  Clock::time_point commit_due_ = Clock::time_point::max();

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Arrival> queue_;
  std::size_t queued_bytes_ = 0;
  bool paused_ = false;
  bool left_ = false;
  bool finished_ = false;
};

}  // namespace statescope::control
