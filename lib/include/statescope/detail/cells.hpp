// The table behind a machine's inline fast path. The general path fills it in as edges are first taken.
#pragma once

#include <atomic>
#include <cstdint>

#include "statescope/export.h"

namespace statescope::detail {

class Core;

// What one event does in one leaf, if that needs no guard, timer or queue; else 0. The high half is the
// step, and the low half the new leaf and this bit.
using Cell = std::atomic<std::uint64_t>;
inline constexpr std::uint32_t cell_has_callbacks = 1U << 31U;

// A row for each state. Row 0 is empty.
struct Cells {
  std::uint32_t events = 0;
  Cell* at = nullptr;
};

#ifdef STATESCOPE_FROM_DLL
[[nodiscard]] STATESCOPE_API bool in_callback() noexcept;
#else
// The machine whose callback this thread is in.
STATESCOPE_THREAD_API extern constinit thread_local Core* running;

[[nodiscard]] STATESCOPE_API inline bool in_callback() noexcept { return running != nullptr; }
#endif

}  // namespace statescope::detail
