// The messages of game.proto that carry no records: the game's encoded, and the server's decoded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/records.hpp"
#include "report/inbox.hpp"
#include "statescope/scope.hpp"

namespace statescope::link {

// The fields of GameMessage.
enum class Envelope : std::uint32_t {
  hello = 1,
  catalog = 2,
  batch = 3,
  snapshot = 4,
  outcome = 6,
  goodbye = 7
};

// The bytes that make a GameMessage of the `size` that follow them.
[[nodiscard]] std::string envelope(Envelope field, std::size_t size, Micros clock);

[[nodiscard]] std::string encode_hello(const ScopeOptions& options, std::string_view recording,
                                       Micros started);
[[nodiscard]] std::vector<std::string> encode_outcome(const detail::Answer& answer);
[[nodiscard]] std::string encode_goodbye(model::Position position);

struct Welcome {
  model::Position position = 0;
  std::vector<detail::Breakpoint> breakpoints;
};
struct Ack {
  model::Position position = 0;
  bool ended = false;
};
struct Watched {
  std::vector<MachineId> machines;
};

// Nothing, for a message of a later protocol.
using ServerMessage = std::variant<std::monostate, Welcome, Ack, detail::RemoteCommand,
                                   std::vector<detail::Breakpoint>, Watched>;

// Throws model::Malformed.
[[nodiscard]] ServerMessage read_server_message(std::string_view message);

}  // namespace statescope::link
