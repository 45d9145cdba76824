// Runs each job on a thread of its own, so that one that waits or works for long holds up no other.
// A few threads outlast their jobs for a while, since starting one costs more than most of a viewer's calls.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace statescope::api {

// Safe from any thread.
class Threads {
 public:
  explicit Threads(std::size_t limit) : limit_(limit) {}
  ~Threads() { finish(); }

  // False, with nothing run, if `limit` jobs are running or `finish` has been called. The job must not throw.
  [[nodiscard]] bool start(std::function<void()> job);
  // Waits for every job. Whoever started them has asked them to stop.
  void finish();

 private:
  struct Worker {
    bool done = false;
    std::jthread thread;
  };

  void work(Worker& self);

  std::size_t limit_;
  std::mutex mutex_;
  std::condition_variable given_;
  // Each has a free worker on its way.
  std::deque<std::function<void()>> jobs_;
  // Jobs that wait or run, and workers that are not done.
  std::size_t busy_ = 0;
  std::size_t alive_ = 0;
  std::list<Worker> workers_;
};

}  // namespace statescope::api
