// What a thread appends to its chunk. A change here needs a new `spool_layout`.
//
// A chunk is an array of 64-bit words, and starts with a run. A record is one word: its slot in the low
// half, and its step in the high half. Bit 31, which no slot reaches, marks the three other kinds of entry.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/records.hpp"
#include "trace/page.hpp"

namespace statescope::trace {

inline constexpr std::uint32_t marker_bit = 1U << 31U;

// The low half of an entry's first word.
enum class Marker : std::uint32_t {
  // A RunHeader.
  run = marker_bit,
  // The record before it has a Detail message, of as many bytes as the high half says, in the next words.
  detail,
  // The record after it was written at the count of platform::cycles() in the next word.
  cycles,
};

[[nodiscard]] constexpr Marker marker_of(Word word) {
  return static_cast<Marker>(static_cast<std::uint32_t>(word));
}

struct RunHeader {
  Word marker = raw(Marker::run);
  std::uint64_t ticket = 0;
  model::Stamp stamp;
};

inline constexpr std::size_t run_header_words = sizeof(RunHeader) / sizeof(Word);

// How many chunks may wait for the collector, besides the one that each thread is filling: 4 MiB.
inline constexpr std::size_t max_waiting_chunks = 64;

}  // namespace statescope::trace
