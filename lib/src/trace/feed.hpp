// Reads a trace out as the protocol's messages, for one connection or one file.
#pragma once

#include <cstddef>
#include <deque>

#include "model/stream.hpp"
#include "trace/trace.hpp"

namespace statescope::trace {

class Feed {
 public:
  // For a receiver that has the records before `position`.
  Feed(Trace& trace, model::Position position) : trace_(trace), sent_(position) {}

  // Adds the next of what has been collected, about a mebibyte at most, with the definitions that it needs.
  void add_records(std::deque<model::Message>& queue);
  // Adds a heartbeat, if every record has gone and game time has passed since the last.
  void add_heartbeat(const Trace::Progress& collected, std::deque<model::Message>& queue);

  // The position after the records that were added.
  [[nodiscard]] model::Position sent() const noexcept { return sent_; }

 private:
  Trace& trace_;
  model::Position sent_;
  std::size_t definitions_sent_ = 0;
  Micros time_told_{};
};

}  // namespace statescope::trace
