#include "trace/batcher.hpp"

#include <algorithm>

#include "model/limits.hpp"

namespace statescope::trace {

void Batcher::add_records(const Word* begin, const Word* end) {
  const std::size_t base = batch_.size();
  const auto count = static_cast<std::size_t>(end - begin);
  batch_.slots.resize(base + count);
  batch_.steps.resize(base + count);
  std::uint32_t* __restrict const slots = batch_.slots.data() + base;
  std::uint32_t* __restrict const steps = batch_.steps.data() + base;
  for (std::size_t i = 0; i < count; ++i) {
    slots[i] = static_cast<std::uint32_t>(begin[i]);
    steps[i] = static_cast<std::uint32_t>(begin[i] >> 32U);
  }
  if (!batch_.wall_offsets.empty()) batch_.wall_offsets.resize(base + count, wall_offset_);
}

// Takes the records that each follow a count of cycles, and gives the entry after them.
const Word* Batcher::add_clocked(const Word* begin, const Word* end, model::Stamp& stamp) {
  const CycleClock clock = moment.clock;
  batch_.wall_offsets.resize(batch_.size());
  for (; end - begin >= 3 && marker_of(*begin) == Marker::cycles; begin += 3) {
    const auto cycles_ago = static_cast<double>(static_cast<std::int64_t>(clock.cycles - begin[1]));
    const double micros_ago = std::clamp(cycles_ago * clock.micros_per_cycle, -1e15, 1e15);
    const Micros wall = clock.wall - Micros(static_cast<std::int64_t>(micros_ago));
    if (wall - stamp.wall > std::chrono::hours(1)) {
      batch_.stamp(stamp);
      stamp.wall = wall;
    }
    wall_offset_ = static_cast<std::uint32_t>(std::max(wall - stamp.wall, Micros(0)).count());
    batch_.slots.push_back(static_cast<std::uint32_t>(begin[2]));
    batch_.steps.push_back(static_cast<std::uint32_t>(begin[2] >> 32U));
    batch_.wall_offsets.push_back(wall_offset_);
  }
  return begin;
}

const Word* Batcher::add_run(model::Stamp stamp, const Word* word, const Word* end) {
  // A record that raced with a tick on another thread joins the later frame.
  if (stamp.time < moment.reached.time) stamp = moment.reached;

  while (word != end && marker_of(*word) != Marker::run) {
    const Word* const entry = word;
    if (marker_of(*word) == Marker::detail) {
      const std::uint64_t bytes = *word >> 32U;
      if (batch_.size() != 0 && bytes <= sizeof(Word) * static_cast<std::size_t>(end - word - 1)) {
        batch_.add_detail({reinterpret_cast<const char*>(word + 1), static_cast<std::size_t>(bytes)});
        word += 1 + words_for(bytes);
      }
    } else if (marker_of(*word) == Marker::cycles) {
      word = add_clocked(word, end, stamp);
    } else {
      word = std::find_if(word, end, [](Word each) { return (each & marker_bit) != 0; });
      add_records(entry, word);
    }
    if (word == entry) throw model::Malformed("a chunk is damaged");
  }
  batch_.stamp(stamp);
  moment.reached = stamp;
  return word;
}

void Batcher::ship_if_full() {
  const std::size_t most_bytes = 8 * batch_.slots.size() + 4 * batch_.wall_offsets.size() +
                                 32 * batch_.stamps.size() + 8 * batch_.details.size() +
                                 batch_.detail_bytes.size();
  // A run lies within one chunk and holds whole changes, so this splits none, and the next run fits too.
  if (most_bytes >= model::max_message_bytes / 2) ship();
}

void Batcher::ship() {
  if (batch_.size() != 0) ship_(batch_);
  batch_.clear(batch_.end());
}

}  // namespace statescope::trace
