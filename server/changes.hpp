// Wakes the threads that wait for something in the server to change.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>
#include <string_view>
#include <vector>

#include "server/error.hpp"

namespace statescope {

using Clock = std::chrono::steady_clock;

// A topic is a recording's id, or one of those below. With hundreds of games, waking every viewer for each of
// their messages would take all of the server's time.
class Changes {
 public:
  static constexpr std::string_view anything{};
  // The figures in the list of recordings.
  static constexpr std::string_view totals = "(totals)";
  // Only what is announced as `anything`.
  static constexpr std::string_view rare = "(rare)";

  void announce(std::string_view topic = anything) {
    const std::scoped_lock lock(mutex_);
    for (Waiter* waiter : waiters_) {
      if (waiter->stale || !(topic.empty() || waiter->topic.empty() || waiter->topic == topic)) continue;
      waiter->stale = true;
      waiter->changed.notify_one();
    }
  }

  // Calls `done`, with no lock held, now and after each change, until it is true or the deadline passes.
  // Says which. Throws Cancelled on a stop.
  template <class Done>
  bool wait(const std::stop_token& stop, Clock::time_point deadline, Done done,
            std::string_view topic = anything) {
    Waiter waiter(*this, topic);
    while (!done()) {
      if (Clock::now() >= deadline) return false;
      std::unique_lock lock(mutex_);
      waiter.changed.wait_until(lock, stop, deadline, [&] { return waiter.stale; });
      waiter.stale = false;
      if (stop.stop_requested()) throw Cancelled();
    }
    return true;
  }

 private:
  struct Waiter {
    Waiter(Changes& changes, std::string_view wanted) : owner(changes), topic(wanted) {
      const std::scoped_lock lock(owner.mutex_);
      owner.waiters_.push_back(this);
    }
    ~Waiter() {
      const std::scoped_lock lock(owner.mutex_);
      std::erase(owner.waiters_, this);
    }

    Changes& owner;
    std::string_view topic;
    bool stale = false;
    std::condition_variable_any changed;
  };

  std::mutex mutex_;
  std::vector<Waiter*> waiters_;
};

}  // namespace statescope
