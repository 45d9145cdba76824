#include "trace/collector.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace statescope::trace {

Collector::Collector(Lanes& lanes, Spool& spool, std::function<void(const model::Records&)> ship)
    : lanes_(lanes), spool_(spool), batcher_(std::move(ship)) {
  read_clocks();
}

void Collector::read_clocks() {
  const std::uint64_t cycles = platform::cycles();
  const auto micros = static_cast<double>((steady_now() - first_time_).count());
  batcher_.moment.clock = {
      .cycles = cycles,
      .wall = wall_now(),
      .micros_per_cycle = micros / static_cast<double>(std::max<std::uint64_t>(cycles - first_cycles_, 1))};
}

// Moves to the lane's next record, with `run` as its header. False if there is none yet.
bool Collector::next_run(const Source& source) {
  ThreadLane& lane = *source.lane;
  while (lane.unread != source.published) {
    if (lane.unread == source.end_of_oldest()) {
      finished_.push_back(std::exchange(lane.oldest, lane.oldest->next));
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

void Collector::read_run(const Source& source) {
  ThreadLane& lane = *source.lane;
  lane.unread = batcher_.add_run(lane.run.stamp, lane.unread, source.end_of_oldest());
  lane.oldest->mark_read(lane.unread, batcher_.batch());
  batcher_.ship_if_full();
  free_chunks();
}

void Collector::free_chunks() {
  if (batcher_.batch().size() != 0) return;
  for (Page* chunk : finished_) lanes_.give_back(*chunk);
  finished_.clear();
}

void Collector::collect() {
  const model::Stamp now = lanes_.clock().now();
  const std::uint64_t limit = lanes_.cut();
  lanes_.list(listed_);
  sources_.clear();
  for (ThreadLane* lane : listed_) {
    const bool exited = lane->exited.load();
    const Page* const newest = lane->newest.load();
    sources_.push_back(
        {.lane = lane, .exited = exited, .newest = newest, .published = newest->lane.cursor.load()});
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
  batcher_.ship();
  free_chunks();

  if (now.time > reached().time) batcher_.moment.reached = now;
  spool_.note(batcher_.moment);
  for (const Source& source : sources_) {
    if (source.exited && source.lane->unread == source.published) lanes_.remove(source.lane);
  }
}

}  // namespace statescope::trace
