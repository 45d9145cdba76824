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

// With no secret, so that it can go into a file that is passed around.
[[nodiscard]] std::string encode_hello(const ScopeOptions& options, std::string_view recording,
                                       Micros started);
// A random one, which only this run and its spool know.
[[nodiscard]] std::string with_key(std::string hello);
[[nodiscard]] std::string with_token(std::string hello, std::string_view token);
[[nodiscard]] std::vector<std::string> encode_outcome(const detail::Answer& answer);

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
