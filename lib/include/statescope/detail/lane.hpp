// The inline part of the hot path: a thread appends a record to the chunk that it owns.
//
// A thread's records form runs, and each run has a ticket. The sender ships runs in ticket order, so a
// machine's records stay in order as long as each goes to a run whose ticket is no lower than the last.
// Every new frame, and every visit of the sender, starts an epoch, which ends all open runs.
#pragma once

#include <atomic>
#include <cstdint>

#include "statescope/export.h"
#include "statescope/types.hpp"

namespace statescope::detail {

inline constexpr std::uint64_t never = ~std::uint64_t{0};

// What every writer of one scope reads.
struct alignas(64) Gate {
  // Unique in the process, so a thread never takes another scope's lane, or a freed one, for its own.
  std::atomic<std::uint64_t> epoch{never};
  std::atomic<bool> all_held{false};
};

// One thread's place in its chunk.
struct alignas(64) Lane {
  // Everything before it is published to the sender.
  std::atomic<std::uint64_t*> cursor{nullptr};
  std::uint64_t* limit = nullptr;
  std::uint64_t ticket = 0;
};

// The lane is valid only while `epoch` is some gate's.
struct OpenRun {
  std::uint64_t epoch = 0;
  Lane* lane = nullptr;
};

STATESCOPE_API extern const Gate closed_gate;

[[nodiscard]] constexpr std::uint64_t record_word(std::uint32_t slot, StepId step) noexcept {
  return slot | (std::uint64_t{raw(step)} << 32U);
}

#ifdef STATESCOPE_FROM_DLL
[[nodiscard]] STATESCOPE_API bool try_append(const Gate& gate, std::uint64_t& ticket,
                                             std::uint64_t word) noexcept;
#else
STATESCOPE_THREAD_API extern constinit thread_local OpenRun open_run;

// Opens a run first, or reads the clock too. False if the record needs more care than that.
[[nodiscard]] STATESCOPE_API bool try_append_slowly(const Gate& gate, std::uint64_t& ticket,
                                                    std::uint64_t word) noexcept;

[[nodiscard]] STATESCOPE_API inline bool try_append(const Gate& gate, std::uint64_t& ticket,
                                                    std::uint64_t word) noexcept {
  if (open_run.epoch == gate.epoch.load()) [[likely]] {
    Lane& lane = *open_run.lane;
    std::uint64_t* const cursor = lane.cursor.load(std::memory_order_relaxed);
    if (lane.ticket >= ticket && cursor < lane.limit) [[likely]] {
      ticket = lane.ticket;
      *cursor = word;
      lane.cursor.store(cursor + 1, std::memory_order_release);
      return true;
    }
  }
  return try_append_slowly(gate, ticket, word);
}
#endif

}  // namespace statescope::detail
