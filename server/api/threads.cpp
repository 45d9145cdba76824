#include "server/api/threads.hpp"

#include <system_error>

namespace statescope::api {

bool Threads::start(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  running_.remove_if([](const Running& one) { return one.done.load(); });
  if (running_.size() >= limit_) return false;
  Running& one = running_.emplace_back();
  try {
    one.thread = std::jthread([&one, job = std::move(job)]() mutable {
      job();
      job = nullptr;
      one.done = true;
    });
  } catch (const std::system_error&) {
    running_.pop_back();
    return false;
  }
  return true;
}

void Threads::finish() {
  std::list<Running> last;
  {
    const std::scoped_lock lock(mutex_);
    limit_ = 0;
    last.swap(running_);
  }
}

}  // namespace statescope::api
