// A game's messages one after another: on a socket, out of a spool, or in a file that the game writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "model/records.hpp"

namespace statescope::model {

// The fields of GameMessage.
enum class Envelope : std::uint32_t {
  hello = 1,
  catalog = 2,
  batch = 3,
  snapshot = 4,
  outcome = 6,
  goodbye = 7
};

struct Message {
  Envelope field{};
  std::string body;
};

// The bytes that make a GameMessage of the `size` that follow them.
[[nodiscard]] std::string envelope(Envelope field, std::size_t size, Micros clock = {});

// For a recording's id and key.
[[nodiscard]] std::string random_hex(std::size_t digits);

[[nodiscard]] Message goodbye(Position position, bool abrupt);
// A batch of no records, which tells that time has passed.
[[nodiscard]] Message heartbeat(Position position, const Stamp& reached);

// A game's own file is this line, then GameMessages with no clock, each of which tells its length.
inline constexpr std::string_view stream_magic = "Statescope stream 1\n";

void write_message(std::ostream& file, const Message& message);
// False at the end, or at a message that is cut short. Throws Malformed for what is no message.
[[nodiscard]] bool read_message(std::istream& file, Message& into);
// Reads the magic line and the first message. False unless that is a Hello.
[[nodiscard]] bool read_stream_start(std::istream& file, Message& hello);

}  // namespace statescope::model
