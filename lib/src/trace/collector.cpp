#include "trace/collector.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "model/limits.hpp"

namespace statescope::trace {
namespace {

bool is_marker(Word word) { return (word & marker_bit) != 0; }

Marker marker_of(Word word) { return static_cast<Marker>(static_cast<std::uint32_t>(word)); }

const Word* readable_end(const ThreadLane& lane, const Word* published) {
  return lane.oldest->holds(published) ? published : lane.oldest->end;
}

// No less than the size of the encoded batch.
std::size_t size_bound(const model::Records& batch) {
  return 8 * batch.slots.size() + 4 * batch.wall_offsets.size() + 32 * batch.stamps.size() +
         8 * batch.details.size() + batch.detail_bytes.size();
}

}  // namespace

Collector::Collector(Lanes& lanes, std::function<void(const model::Records&)> ship)
    : lanes_(lanes), ship_(std::move(ship)) {
  read_clocks();
  first_ = latest_;
}

void Collector::read_clocks() {
  latest_ = {.cycles = platform::cycles(), .steady = steady_now(), .wall = wall_now()};
  micros_per_cycle_ = static_cast<double>((latest_.steady - first_.steady).count()) /
                      static_cast<double>(std::max<std::uint64_t>(latest_.cycles - first_.cycles, 1));
}

// Moves to the lane's next record, with `run` as its header. False if there is none yet.
bool Collector::next_run(const Source& source) {
  ThreadLane& lane = *source.lane;
  while (lane.unread != source.published) {
    if (lane.unread == readable_end(lane, source.published)) {
      std::unique_ptr<Chunk> next = std::move(lane.oldest->next);
      lanes_.pool().give_back(std::exchange(lane.oldest, std::move(next)));
      lane.unread = lane.oldest->begin();
    } else if (marker_of(*lane.unread) == Marker::run) {
      std::memcpy(static_cast<void*>(&lane.run), lane.unread, sizeof lane.run);
      lane.unread += run_header_words;
    } else {
      return true;
    }
  }
  return false;
}

void Collector::add_records(const Word* begin, const Word* end) {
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
const Word* Collector::add_clocked(const Word* begin, const Word* end, model::Stamp& stamp) {
  for (; begin != end && marker_of(*begin) == Marker::cycles; begin += 3) {
    const auto cycles_ago = static_cast<double>(static_cast<std::int64_t>(latest_.cycles - begin[1]));
    const Micros wall = latest_.wall - Micros(static_cast<std::int64_t>(cycles_ago * micros_per_cycle_));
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

void Collector::read_run(const Source& source) {
  ThreadLane& lane = *source.lane;
  model::Stamp stamp = lane.run.stamp;
  // A record that raced with a tick on another thread joins the later frame.
  if (stamp.time < reached_.time) stamp = reached_;

  const Word* const end = readable_end(lane, source.published);
  const Word* word = lane.unread;
  while (word != end && marker_of(*word) != Marker::run) {
    if (marker_of(*word) == Marker::detail) {
      const std::size_t bytes = *word >> 32U;
      batch_.add_detail({reinterpret_cast<const char*>(word + 1), bytes});
      word += 1 + words_for(bytes);
    } else if (marker_of(*word) == Marker::cycles) {
      word = add_clocked(word, end, stamp);
    } else {
      const Word* const stop = std::find_if(word, end, [](Word entry) { return is_marker(entry); });
      add_records(std::exchange(word, stop), stop);
    }
  }
  lane.unread = word;
  batch_.stamp(stamp);
  reached_ = stamp;
  // A run lies within one chunk and holds whole changes, so this splits none, and the next run fits too.
  if (size_bound(batch_) >= model::max_message_bytes / 2) ship();
}

void Collector::ship() {
  if (batch_.size() != 0) ship_(batch_);
  batch_.clear(batch_.end());
}

void Collector::collect() {
  const model::Stamp now = lanes_.clock().now();
  const std::uint64_t limit = lanes_.cut();
  lanes_.list(listed_);
  sources_.clear();
  for (ThreadLane* lane : listed_) {
    const bool exited = lane->exited.load();
    sources_.push_back({.lane = lane, .published = lane->cursor.load(), .exited = exited});
  }
  read_clocks();

  // A heap of the lanes with a run below the limit, lowest ticket first; the rest lie behind it.
  const auto ready = [&](const Source& source) {
    return next_run(source) && source.lane->run.ticket < limit;
  };
  const auto later = [](const Source& a, const Source& b) { return a.lane->run.ticket > b.lane->run.ticket; };
  auto heap_end = std::partition(sources_.begin(), sources_.end(), ready);
  std::make_heap(sources_.begin(), heap_end, later);
  while (heap_end != sources_.begin()) {
    std::pop_heap(sources_.begin(), heap_end--, later);
    read_run(*heap_end);
    if (ready(*heap_end)) std::push_heap(sources_.begin(), ++heap_end, later);
  }
  ship();

  if (now.time > reached_.time) reached_ = now;
  for (const Source& source : sources_) {
    if (source.exited && source.lane->unread == source.published) lanes_.remove(source.lane);
  }
}

}  // namespace statescope::trace
