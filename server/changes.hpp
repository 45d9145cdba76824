// Wakes the threads that wait for something in the server to change.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

#include "server/error.hpp"

namespace statescope {

using Clock = std::chrono::steady_clock;

class Changes {
 public:
  void announce() {
    {
      const std::scoped_lock lock(mutex_);
      ++count_;
    }
    changed_.notify_all();
  }

  // Calls `done`, with no lock held, now and after each change, until it is true or the deadline passes.
  // Says which. Throws Cancelled on a stop.
  template <class Done>
  bool wait(const std::stop_token& stop, Clock::time_point deadline, Done done) {
    std::unique_lock lock(mutex_);
    for (;;) {
      const std::uint64_t seen = count_;
      lock.unlock();
      if (done()) return true;
      if (Clock::now() >= deadline) return false;
      lock.lock();
      changed_.wait_until(lock, stop, deadline, [&] { return count_ != seen; });
      if (stop.stop_requested()) throw Cancelled();
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t count_ = 0;
};

}  // namespace statescope
