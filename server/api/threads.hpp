// Runs each job on a thread of its own, so that one that waits or works for long holds up no other.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace statescope::api {

// Safe from any thread.
class Threads {
 public:
  explicit Threads(std::size_t limit) : limit_(limit) {}

  // False, with nothing run, if `limit` jobs are running or `finish` has been called. The job must not throw.
  [[nodiscard]] bool start(std::function<void()> job);
  // Waits for every job. Whoever started them has asked them to stop.
  void finish();

 private:
  struct Running {
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  std::size_t limit_;
  std::mutex mutex_;
  std::list<Running> running_;
};

}  // namespace statescope::api
