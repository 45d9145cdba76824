#include "server/api/threads.hpp"

#include <chrono>
#include <system_error>

namespace statescope::api {
namespace {

constexpr std::size_t most_spare = 16;
constexpr std::chrono::seconds spare_time{5};

}  // namespace

bool Threads::start(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  if (busy_ >= limit_) return false;
  if (workers_.size() != alive_) workers_.remove_if([](const Worker& one) { return one.done; });
  if (alive_ == busy_) {
    Worker& one = workers_.emplace_back();
    try {
      one.thread = std::jthread([this, &one] { work(one); });
    } catch (const std::system_error&) {
      workers_.pop_back();
      return false;
    }
    ++alive_;
  }
  jobs_.push_back(std::move(job));
  ++busy_;
  lock.unlock();
  given_.notify_one();
  return true;
}

void Threads::work(Worker& self) {
  std::unique_lock lock(mutex_);
  while (!jobs_.empty() || alive_ - busy_ <= most_spare) {
    given_.wait_for(lock, spare_time, [this] { return !jobs_.empty() || limit_ == 0; });
    if (jobs_.empty()) break;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
    --busy_;
  }
  --alive_;
  self.done = true;
}

void Threads::finish() {
  std::list<Worker> last;
  {
    const std::scoped_lock lock(mutex_);
    limit_ = 0;
    last.swap(workers_);
  }
  given_.notify_all();
}

}  // namespace statescope::api
