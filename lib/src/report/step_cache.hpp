// Finds the id of a step that was interned before, with no lock and no allocation.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>

#include "statescope/track.hpp"

namespace statescope::detail {

// A Step with nothing on the heap. `file` is a std::source_location's, so its address stands for its text.
struct StepKey {
  Kind kind = Kind::transition;
  Cause cause = Cause::none;
  Reason reason = Reason::none;
  bool joined = false;
  StateId from{};
  StateId to{};
  EventId event{};
  EdgeId edge{};
  std::optional<StateId> kept{};
  std::uint32_t line = 0;
  const char* file = nullptr;

  friend bool operator==(const StepKey&, const StepKey&) = default;
};

// Thread-safe.
class StepCache {
 public:
  [[nodiscard]] StepId find(ChartLink& link, const StepKey& key, std::span<const GuardResult> guards = {}) {
    std::uint64_t hash =
        raw(key.from) * 67U + raw(key.to) + raw(key.event) * 4099U + key.line * 17U + raw(key.reason);
    for (const GuardResult& guard : guards) hash = hash * 31 + raw(guard.edge) * 2 + (guard.passed ? 1 : 0);
    auto& head = buckets_[(hash * 0x9E3779B97F4A7C15ULL) >> 54U];
    for (const Entry* entry = head.load(std::memory_order_acquire); entry != nullptr; entry = entry->next) {
      if (entry->key == key && std::ranges::equal(entry->guards, guards)) return entry->id;
    }
    return add(link, key, guards, head);
  }

 private:
  struct Entry {
    StepKey key;
    std::vector<GuardResult> guards;
    StepId id{};
    const Entry* next = nullptr;
  };

  StepId add(ChartLink& link, const StepKey& key, std::span<const GuardResult> guards,
             std::atomic<const Entry*>& head);

  std::array<std::atomic<const Entry*>, 1024> buckets_{};
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace statescope::detail
