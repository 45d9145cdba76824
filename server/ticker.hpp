// Threads that do one thing again and again.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "server/changes.hpp"

namespace statescope {

// False if it was cut short by a stop.
inline bool rest(const std::stop_token& stop, Clock::duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

// `work` must not throw.
[[nodiscard]] inline std::jthread every(Clock::duration interval, std::function<void()> work) {
  return std::jthread([interval, work = std::move(work)](const std::stop_token& stop) {
    while (rest(stop, interval)) work();
  });
}

}  // namespace statescope
