#include "server/cluster/chores.hpp"

#include <spdlog/spdlog.h>

namespace statescope::cluster {
namespace {

// They mostly wait for NATS.
constexpr int chore_threads = 8;
constexpr auto chore_retry = 2s;
// In a long outage, recordings close as abrupt though their games are running. These get to resume them
// before any is listed or stored so.
constexpr auto games_first = 5s;

}  // namespace

Chores::Chores(Context& context, Builders& builders) : context_(context), builders_(builders) {
  for (int i = 0; i < chore_threads; ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  threads_.push_back(every(tick, [this] { plan(); }));
  threads_.push_back(every(1s, [this] {
    try {
      context_.cache.trim([this](const std::string& id, const std::string& subject) {
        const auto entry = context_.directory.row(id).entry;
        return entry && entry->file().subject() == subject;
      });
      while (!context_.closing.stop_requested() && context_.bucket.erase_old_mark()) {
      }
    } catch (const std::exception& failure) {
      spdlog::debug("cannot tidy: {}", failure.what());
    }
  }));
}

void Chores::plan() {
  try {
    context_.streams.expect_reachable();
  } catch (const Unavailable&) {
    resting_until_ = Clock::now() + games_first;
  }
  if (Clock::now() < resting_until_) return;
  const std::vector<std::string> due = builders_.untended();
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::erase_if(failures_, [&](const auto& row) { return now > row.second.retry_at + 1min; });
  for (const std::string& id : due) {
    const auto failed = failures_.find(id);
    if ((failed != failures_.end() && now < failed->second.retry_at) || !taken_.insert(id).second) continue;
    queue_.push_back(id);
    planned_.notify_one();
  }
}

void Chores::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (planned_.wait(lock, stop, [&] { return !queue_.empty(); }) && !context_.closing.stop_requested()) {
    const std::string id = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    std::string why;
    try {
      builders_.tend(id);
    } catch (const std::exception& failure) {
      why = failure.what();
    }
    lock.lock();
    taken_.erase(id);
    if (why.empty() || context_.closing.stop_requested()) continue;
    const Failure before = std::exchange(failures_[id], {Clock::now() + chore_retry, why});
    if (before.why != why) spdlog::warn("cannot take over or store recording {} yet: {}", id, why);
  }
}

}  // namespace statescope::cluster
