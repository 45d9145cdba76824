// What a recording holds besides records: its directory, gaps, lives and notes.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "model/records.hpp"

namespace statescope::store {

using model::Position;
using model::Slot;

// The end of what has not ended.
inline constexpr Position never = std::numeric_limits<Position>::max();

[[nodiscard]] inline double to_seconds(Micros time) { return static_cast<double>(time.count()) / 1e6; }

// Blocks are numbered from 0, are never empty, and cover every position with no hole. A change in
// several regions is never split between two.
struct Block {
  std::size_t number = 0;
  Position first = 0;
  Position end = 0;
  // Of its first and last record. If it was dropped, the last time known before it and the snapshot's.
  Micros first_time{};
  Micros last_time{};
  // The highest frame so far, since a game's own frame numbers may go back.
  std::uint64_t top_frame = 0;
  // How many records before `end` were transitions, in gaps too.
  std::uint64_t transitions = 0;
  // The game had to drop these records.
  bool dropped = false;
};

struct StepCount {
  StepId step{};
  std::uint32_t count = 0;
};

// A block that was dropped or is damaged.
struct Gap {
  Position first = 0;
  Position end = 0;
  Micros start_time{};
  Micros end_time{};
  bool damaged = false;
};

// A place between two records.
struct Place {
  // Of the record after it; in a gap, the gap's first.
  Position position = 0;
  // Of the record before it.
  Micros time{};
  std::uint64_t frame = 0;
  std::optional<Gap> gap;
};

// One machine from its beginning to its end.
struct Life {
  MachineId id{};
  std::string name;
  ChartId chart{};
  Slot slot = 0;
  Supports supports;
  // Its records, "began" and "ended" included, lie from `first` up to `end`. If it began in a gap,
  // `first` is that gap's end; if it ended in one, `end` is that gap's first.
  Position first = 0;
  Position end = never;
  Micros began{};
  // If it ended in a gap, that gap's start.
  Micros ended{};

  [[nodiscard]] bool live() const noexcept { return end == never; }
};

struct Note {
  Micros time{};
  std::string text;
  std::string by;
};

// Whether what is decoded goes into the cache. A long scan would only flush it, and the processor's too.
enum class Keep : bool { no, yes };

}  // namespace statescope::store
