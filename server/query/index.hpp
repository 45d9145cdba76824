// The by-machine index: a section's records again, grouped by slot, in one file of the cache.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/query/reader.hpp"

namespace statescope::query {

// Section N is the blocks from N times this on, once they are all final.
inline constexpr std::size_t section_blocks = 8;

struct Section {
  std::size_t number = 0;
  Window window;
  Micros last_time{};
};

// Names what was worked out from a window. A power loss may undo blocks, so it says more than their numbers.
[[nodiscard]] std::string cache_name(const std::string& kind, Window window, Micros last_time);

// Some of a recording's records, in order. `records.first` means nothing.
struct Picked {
  model::Records records;
  std::vector<Position> positions;

  void clear();
  void add(Position position, Slot slot, std::uint32_t step, const model::Stamp& stamp,
           std::uint32_t wall_offset, std::string_view detail);
};

// Picks the records of these slots that lie in the window. A missing index is built if `build`, but never for
// a section with a gap. False if there is none, or if the slots have so many records that blocks are quicker.
[[nodiscard]] bool read_index(const Reader& reader, const Section& section, std::span<const Slot> slots,
                              Window window, bool build, Picked& into);

}  // namespace statescope::query
