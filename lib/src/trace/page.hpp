// The layout of a spool: a head, then pages that each say what they hold.
//
// A game may die between any two instructions, so every change becomes valid through one last store, and
// `in_order` keeps the compiler from moving others past it. Only what a chunk holds may differ between
// layout versions: a reader of any version finds the rest.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "model/records.hpp"
#include "statescope/detail/lane.hpp"

namespace statescope::trace {

using Word = std::uint64_t;

// The size of the head and of a usual chunk. That of any page is this times a power of two.
inline constexpr std::size_t page_unit = std::size_t{64} * 1024;
inline constexpr std::string_view spool_magic = "Statescope spool";
inline constexpr std::uint32_t spool_layout = 1;

[[nodiscard]] constexpr std::size_t words_for(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

// The file is read only after the process has died, so the processor's order needs no help.
inline void in_order() { std::atomic_signal_fence(std::memory_order_seq_cst); }

// Turns a count of platform::cycles() into wall time.
struct CycleClock {
  std::uint64_t cycles = 0;
  Micros wall{};
  double micros_per_cycle = 0;
};

// As of the collector's last visit.
struct Moment {
  model::Stamp reached;
  CycleClock clock;
};

struct SpoolHead {
  std::array<char, spool_magic.size()> magic{};
  std::uint32_t layout = spool_layout;
  // Which of the two is whole.
  std::uint32_t latest = 0;
  // 1 once the destination has the start of the recording.
  std::uint32_t welcomed = 0;
  // 1 if the game did not die, but quit while that server was away.
  std::uint32_t quit = 0;
  std::array<Moment, 2> moments{};
  // Where the game sends its records, ended by a zero.
  std::array<char, 8192> destination{};
};

// A chunk holds the words of chunk.hpp. The other kinds hold messages, each a word with its size, and then
// its bytes. The messages of `base` are a snapshot, which the batches with later positions follow.
enum class PageKind : std::uint32_t { free, hello, definitions, base, batches, chunk };

struct PageHead {
  std::uint64_t size = 0;
  // The order in which pages were taken.
  std::uint64_t sequence = 0;
  PageKind kind = PageKind::free;
  // The low half of where its words begin in the game's memory, which makes an offset of the cursor.
  std::uint32_t address = 0;
  // Batches hold a chunk's first `read` words once they reach position `read_at`, and until then its first
  // `read_before`.
  std::uint32_t read_before = 0;
  std::uint32_t read = 0;
  model::Position read_at = 0;
};

struct Page {
  // Of every kind of page, the cursor is the end of what is whole.
  detail::Lane lane;
  PageHead head;
  // The chunk that its thread went on to.
  Page* next = nullptr;

  [[nodiscard]] Word* begin() { return reinterpret_cast<Word*>(this + 1); }
  [[nodiscard]] Word* end() const { return lane.cursor.load(std::memory_order_relaxed); }

  [[nodiscard]] static constexpr std::size_t room_for(std::string_view message) {
    return sizeof(Word) * (1 + words_for(message.size()));
  }
  [[nodiscard]] bool fits(std::string_view message) const {
    return room_for(message) <= sizeof(Word) * static_cast<std::size_t>(lane.limit - end());
  }
  // Gives the copy.
  std::string_view add(std::string_view message) {
    Word* const at = end();
    *at = message.size();
    std::memcpy(at + 1, message.data(), message.size());
    lane.cursor.store(at + room_for(message) / sizeof(Word), std::memory_order_release);
    return {reinterpret_cast<const char*>(at + 1), message.size()};
  }

  // Notes that `batch`, which is not yet in the spool, takes this chunk up to `word`.
  void mark_read(const Word* word, const model::Records& batch) {
    if (head.read_at <= batch.first) head.read_before = head.read;
    in_order();
    head.read_at = batch.end();
    in_order();
    head.read = static_cast<std::uint32_t>(word - begin());
  }
};

static_assert(sizeof(Page) == 128 && offsetof(Page, head) == 64 && offsetof(detail::Lane, cursor) == 0);

}  // namespace statescope::trace
