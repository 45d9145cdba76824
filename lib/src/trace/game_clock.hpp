// Game time: the sum of the ticks, which one thread advances and any thread reads.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "model/records.hpp"

namespace statescope::trace {

[[nodiscard]] Micros wall_now();
[[nodiscard]] Micros steady_now();

class GameClock {
 public:
  // Without a frame number, the next one.
  void tick(Duration dt, std::optional<std::uint64_t> frame);

  [[nodiscard]] bool ticked() const noexcept { return ticked_.load(std::memory_order_acquire); }

  // Before the first tick, moves time to the steady clock's, counted from the first call. The machines
  // that a game sets up in its first second leave it at 0, so that its ticks then count from 0.
  void follow_steady_clock(bool setting_up);

  // Its `end` is 0.
  [[nodiscard]] model::Stamp now() const noexcept;

 private:
  void publish(std::uint64_t frame);

  std::mutex writers_;
  std::chrono::nanoseconds sum_{0};
  std::optional<Micros> started_;

  std::atomic<bool> ticked_{false};
  // Odd while the three below change.
  std::atomic<std::uint64_t> version_{0};
  std::atomic<Micros> time_{};
  std::atomic<std::uint64_t> frame_{0};
  std::atomic<Micros> wall_{};
};

}  // namespace statescope::trace
