#include "trace/game_clock.hpp"

#include <algorithm>

namespace statescope::trace {

using namespace std::chrono_literals;

Micros wall_now() { return std::chrono::floor<Micros>(std::chrono::system_clock::now().time_since_epoch()); }

Micros steady_now() {
  return std::chrono::floor<Micros>(std::chrono::steady_clock::now().time_since_epoch());
}

void GameClock::tick(Duration dt, std::optional<std::uint64_t> frame) {
  // A century: well inside what the protocol and the sum can hold.
  constexpr std::chrono::nanoseconds longest = 24h * 365 * 100;
  const std::lock_guard lock(writers_);
  sum_ = std::min(sum_ + std::clamp<std::chrono::nanoseconds>(dt, 0ns, longest), longest);
  publish(frame.value_or(frame_.load(std::memory_order_relaxed) + 1));
  ticked_.store(true, std::memory_order_release);
}

void GameClock::follow_steady_clock(bool setting_up) {
  const std::lock_guard lock(writers_);
  if (ticked()) return;
  const Micros now = steady_now();
  if (!started_) started_ = now;
  if (!setting_up || sum_ != 0ns || now - *started_ >= 1s) sum_ = now - *started_;
  publish(0);
}

void GameClock::publish(std::uint64_t frame) {
  const Micros wall = std::max(wall_now(), Micros(0));
  const std::uint64_t version = version_.load(std::memory_order_relaxed);
  version_.store(version + 1, std::memory_order_relaxed);
  time_.store(std::chrono::round<Micros>(sum_), std::memory_order_release);
  frame_.store(frame, std::memory_order_release);
  wall_.store(wall, std::memory_order_release);
  version_.store(version + 2, std::memory_order_release);
}

model::Stamp GameClock::now() const noexcept {
  for (;;) {
    const std::uint64_t version = version_.load();
    const model::Stamp stamp{.time = time_.load(), .frame = frame_.load(), .wall = wall_.load()};
    if (version % 2 == 0 && version == version_.load()) return stamp;
  }
}

}  // namespace statescope::trace
