#include "trace/trace.hpp"

#include <utility>

namespace statescope::trace {

Trace::Trace(const Options& options)
    : patience_(options.wait_when_full),
      spool_(options.spool),
      definitions_(spool_),
      lanes_(spool_, options.clock_each_record,
             {.filling = [this] { wake(); }, .exhausted = [this] { make_room(); }}),
      backlog_(spool_, definitions_, options.buffer_bytes),
      collector_(lanes_, spool_, [this](const model::Records& batch) {
        backlog_.push(batch);
        if (!must_wait()) backlog_.trim();
      }) {}

void Trace::on_wake(std::function<void()> wake) {
  const std::lock_guard lock(wake_mutex_);
  wake_ = std::move(wake);
}

void Trace::wake() {
  const std::lock_guard lock(wake_mutex_);
  if (wake_) wake_();
}

bool Trace::must_wait() {
  if (!backlog_.full() || patience_.count() <= 0) return false;
  const auto now = std::chrono::steady_clock::now();
  if (!wait_until_) wait_until_ = now + patience_;
  return now < *wait_until_;
}

void Trace::make_room() {
  std::unique_lock lock(mutex_);
  while (must_wait() && !lanes_.closed()) room_.wait_until(lock, *wait_until_);
  wake();
  // A game that may wait leaves this to the sender, unless that does not come.
  if (patience_.count() > 0)
    room_.wait_for(lock, std::chrono::milliseconds(5), [this] { return !lanes_.exhausted(); });
  if (lanes_.exhausted()) collector_.collect();
}

Trace::Progress Trace::collect(bool regardless) {
  const std::lock_guard lock(mutex_);
  if (regardless || !must_wait()) collector_.collect();
  if (!lanes_.exhausted()) room_.notify_all();
  return {.end = backlog_.end(), .reached = collector_.reached()};
}

Shipment Trace::from(model::Position position) {
  const std::lock_guard lock(mutex_);
  return backlog_.from(position);
}

void Trace::acknowledge(model::Position position) {
  const std::lock_guard lock(mutex_);
  backlog_.acknowledge(position);
  if (std::exchange(acknowledged_, position) < position) wait_until_.reset();
  room_.notify_all();
}

void Trace::close() {
  lanes_.close();
  const std::lock_guard lock(mutex_);
  room_.notify_all();
}

}  // namespace statescope::trace
