// The thread that takes a scope's records away: to a server, or to a file.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "report/hub.hpp"

namespace statescope::detail {

class Link {
 public:
  virtual ~Link() = default;

  [[nodiscard]] virtual bool connected() const noexcept = 0;
  // Returns when the server has said Welcome, it turns out not to be there, or the time is up.
  virtual void wait_for_welcome(std::chrono::milliseconds limit) = 0;
  // Sends the rest within the scope's time limits, and ends the thread. True if all of it was taken.
  virtual bool finish() = 0;

 protected:
  // Nearly all of the cost at a game's pace is by the batch.
  static constexpr Micros batch_interval = std::chrono::milliseconds(100);
  // How often the receiver hears that time passes, when no record says so.
  static constexpr Micros heartbeat_interval = std::chrono::milliseconds(100);

  // The spool runs out of room under locks, where the game's log cannot be called.
  static void tell_of_spool(Hub& hub);
};

// Makes a scope's hub with its spool, and the link that its URL asks for, which the hub must outlive. With
// no link, nothing is recorded, and the log has said why.
[[nodiscard]] std::pair<std::shared_ptr<Hub>, std::shared_ptr<Link>> start(ScopeOptions options,
                                                                           const std::string& recording);

}  // namespace statescope::detail
