// The memory that a thread appends its records to, and the bounded pool that it comes from.
//
// A chunk is an array of 64-bit words. A record is one word: its slot in the low half, and its step in
// the high half. Bit 31, which no slot reaches, marks the three other kinds of entry.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "model/records.hpp"

namespace statescope::trace {

using Word = std::uint64_t;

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

struct RunHeader {
  Word marker = raw(Marker::run);
  std::uint64_t ticket = 0;
  model::Stamp stamp;
};

inline constexpr std::size_t run_header_words = sizeof(RunHeader) / sizeof(Word);

[[nodiscard]] constexpr std::size_t words_for(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

struct Chunk {
  static constexpr std::size_t usual_words = 8192;

  // One spare word, so that no chunk's end is another's start.
  explicit Chunk(std::size_t size) : size(size), words(std::make_unique_for_overwrite<Word[]>(size + 1)) {}

  [[nodiscard]] Word* begin() const { return words.get(); }
  [[nodiscard]] bool holds(const Word* cursor) const {
    return std::less_equal<>()(begin(), cursor) && std::less_equal<>()(cursor, begin() + size);
  }

  std::size_t size;
  std::unique_ptr<Word[]> words;
  // Both are set when its thread moves on, before the thread's cursor does.
  const Word* end = nullptr;
  std::unique_ptr<Chunk> next;
};

// Holds 4 MiB, besides the one chunk that each thread is filling.
class ChunkPool {
 public:
  static constexpr std::size_t capacity = 64;

  ChunkPool();

  // Null if the pool is empty. A thread's first chunk, and one for a huge change, are allocated instead.
  [[nodiscard]] std::unique_ptr<Chunk> take();
  void give_back(std::unique_ptr<Chunk> chunk);

  // How many are out.
  [[nodiscard]] std::size_t in_use() const noexcept { return in_use_.load(std::memory_order_relaxed); }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Chunk>> free_;
  std::atomic<std::size_t> in_use_{0};
};

}  // namespace statescope::trace
