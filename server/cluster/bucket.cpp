#include "server/cluster/bucket.hpp"

namespace statescope::cluster {
namespace {

constexpr auto mark_lifetime = 60min;
constexpr int max_edit_tries = 100;

}  // namespace

void Bucket::follow(std::string prefix, Listener listener) {
  listeners_.emplace_back(std::move(prefix), std::move(listener));
}

void Bucket::tell(const std::string& key, const std::string& value, std::uint64_t revision) {
  for (const auto& [prefix, listener] : listeners_) {
    if (key.starts_with(prefix)) listener(key.substr(prefix.size()), value, revision);
  }
  revision_ = std::max(revision_.load(), revision);
}

void Bucket::catch_up() {
  const Clock::time_point asked = Clock::now();
  std::unique_lock lock(mutex_);
  if (current_as_of_ > asked) return;
  // Those who waited behind a failure do not each wait for another.
  if (failed_at_ > asked) throw Unavailable(failure_);
  const Clock::time_point began = Clock::now();
  // It may have missed a mark that is gone by now.
  if (!rereading_ && read_up_to_ != 0 && began - current_as_of_ > mark_lifetime / 2) {
    rereading_ = true;
    read_up_to_ = 0;
    marks_.clear();
    for (auto& [key, unseen] : keys_) unseen = true;
  }
  try {
    read_on();
  } catch (const Unavailable& failure) {
    failed_at_ = Clock::now();
    failure_ = failure.what();
    throw;
  }
  if (std::exchange(rereading_, false)) {
    std::erase_if(keys_, [&](const auto& row) {
      if (row.second) tell(row.first, {}, read_up_to_);
      return row.second;
    });
  }
  current_as_of_ = began;
}

void Bucket::read_on() {
  while (const auto stored = streams_.next(shared_bucket, ">", read_up_to_ + 1, Streams::Patience::none)) {
    const std::string key = stored->subject().substr(shared_bucket.prefix.size());
    read_up_to_ = stored->seq();
    keys_[key] = false;
    if (stored->data().empty()) {
      keys_.erase(key);
      marks_.emplace_back(Clock::now(), read_up_to_);
    }
    tell(key, stored->data(), read_up_to_);
  }
}

void Bucket::try_to_catch_up() {
  try {
    catch_up();
  } catch (const Unavailable&) {
    return;
  }
}

std::string Bucket::read(const std::string& key) {
  const auto stored = streams_.last(shared_bucket, shared_bucket.subject(key));
  return stored ? stored->data() : std::string();
}

std::uint64_t Bucket::edit(const std::string& key, const std::function<bool(std::string&)>& change) {
  const std::string subject = shared_bucket.subject(key);
  const std::scoped_lock lock(editing_[std::hash<std::string>()(key) % editing_.size()]);
  for (int tries = 0; tries < max_edit_tries; ++tries) {
    Streams::Stored stored = streams_.last(shared_bucket, subject).value_or(Streams::Stored());
    if (!change(*stored.mutable_data())) return 0;
    if (const auto revision = streams_.append(shared_bucket, subject, stored.seq(), stored.data())) {
      try_to_catch_up();
      return *revision;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random_number() % 10'000));
  }
  throw Unavailable("other servers keep changing the same thing; try again");
}

bool Bucket::erase_old_mark() {
  std::unique_lock lock(mutex_);
  if (marks_.empty() || Clock::now() < marks_.front().first + mark_lifetime) return false;
  const std::uint64_t sequence = marks_.front().second;
  marks_.pop_front();
  lock.unlock();
  streams_.erase(shared_bucket, sequence);
  return true;
}

}  // namespace statescope::cluster
