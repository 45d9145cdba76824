// Reads the spool of a dead game as the messages that it would have sent.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/stream.hpp"

namespace statescope::trace {

struct Remains {
  // A Hello without its token.
  std::string hello;
  std::string recording;
  std::string game;
  // What follows the Hello, up to the Goodbye. A receiver ignores the part that it has.
  std::vector<model::Message> messages;
  // They hold the records from `first` to `end`.
  model::Position first = 0;
  model::Position end = 0;
  // Their destination has the start of the recording.
  bool welcomed = false;
};

// Where the game sent its records. Empty unless `bytes` start with the head of a spool.
[[nodiscard]] std::string destination_of(std::string_view bytes);

// Takes any bytes. Records that are damaged, or in chunks of an unknown layout, become a gap at the end, of
// no fewer than their number. Throws model::Malformed if the bytes are no spool, or its Hello, catalog or
// snapshot is damaged.
[[nodiscard]] Remains read_spool(std::string_view bytes);

}  // namespace statescope::trace
