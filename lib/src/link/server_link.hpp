// The sender thread for a server: connects, resumes, ships batches and brings commands.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "link/link.hpp"
#include "link/messages.hpp"
#include "link/socket.hpp"
#include "link/upload.hpp"
#include "report/hub.hpp"
#include "trace/feed.hpp"

namespace statescope::detail {

class ServerLink final : public Link, link::Socket::Listener {
 public:
  // Starts the thread. The hub must outlive `finish`.
  ServerLink(Hub& hub, link::Address address, std::string hello);
  ~ServerLink() override;

  [[nodiscard]] bool connected() const noexcept override { return connected_.load(); }
  void wait_for_welcome(std::chrono::milliseconds limit) override;
  bool finish() override;

 private:
  enum class Phase : std::uint8_t { waiting, connecting, greeting, streaming };
  // An outcome, and the position up to which batches must go first.
  struct Reply {
    model::Position after = 0;
    std::string message;
  };

  void on_open() override;
  void on_message(std::string_view message) override;
  void on_written() override;
  void on_closed(std::string_view why, bool refused) override;
  void on_wake() override;

  void end_first_attempt();
  void take(link::ServerMessage message);
  void collect();
  void fill_queue();
  void send_next();
  void start_finishing(Micros now);

  Hub& hub_;
  const link::Address address_;
  const std::string hello_;
  link::Socket socket_{*this};

  std::mutex mutex_;
  std::condition_variable welcomed_;
  bool first_attempt_over_ = false;
  std::atomic<bool> connected_{false};
  std::atomic<bool> finish_asked_{false};
  bool finished_whole_ = false;

  // The rest belongs to the thread. Times are on the steady clock.
  Phase phase_ = Phase::waiting;
  // When to connect or, while connecting, when to give up.
  Micros next_attempt_{};
  Micros backoff_{};
  std::string last_complaint_;
  std::optional<Micros> finish_by_;

  trace::Trace::Progress collected_;
  std::deque<Reply> replies_;
  std::optional<link::Courier> courier_;

  // Of the current connection.
  std::deque<model::Message> queue_;
  // The envelope of the message being written, if one is.
  std::string head_;
  std::optional<trace::Feed> feed_;
  model::Position acknowledged_ = 0;
  Micros last_sent_{};
  bool said_goodbye_ = false;
  bool watched_ = false;

  std::thread thread_;
};

}  // namespace statescope::detail
