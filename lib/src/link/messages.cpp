#include "link/messages.hpp"

#include "model/detail.hpp"
#include "model/names.hpp"
#include "model/stream.hpp"
#include "model/wire.hpp"

namespace statescope::link {
namespace {

using detail::Breakpoint;
using model::repaired;
namespace wire = model::wire;

// A game works through these in its frames, or keeps them. Statescope's server sends no more.
constexpr std::size_t max_command_machines = 32'768;
constexpr std::size_t max_watched_machines = 1024;
constexpr std::size_t max_breakpoints = 100;
constexpr std::size_t max_breakpoints_bytes = std::size_t{16} * 1024;
constexpr std::size_t max_value_bytes = 2 * model::max_text_bytes;

void expect_at_most(std::size_t count, std::size_t limit, const char* what) {
  if (count > limit) throw model::Malformed("more than " + std::to_string(limit) + " " + what);
}

auto ids_into(std::vector<MachineId>& ids, std::size_t limit) {
  return [&ids, limit](wire::Field& field) {
    field.each_number([&](std::uint64_t id) {
      ids.push_back(MachineId{id});
      expect_at_most(ids.size(), limit, "machines");
    });
  };
}

auto value_into(Value& value) {
  return [&value](wire::Field& field) {
    const std::string_view bytes = field.bytes();
    expect_at_most(bytes.size(), max_value_bytes, "bytes in a value");
    value = model::read_value(bytes);
  };
}

std::vector<Breakpoint> read_breakpoints(std::string_view message) {
  expect_at_most(message.size(), max_breakpoints_bytes, "bytes of breakpoints");
  std::vector<Breakpoint> all;
  wire::read_fields(message, [&](wire::Field& entry) {
    Breakpoint& breakpoint = all.emplace_back();
    expect_at_most(all.size(), max_breakpoints, "breakpoints");
    wire::read_fields(
        entry.bytes(), breakpoint.id,
        [&](wire::Field& match) { breakpoint.match = model::read_match(match.bytes()); }, breakpoint.action,
        breakpoint.hit_count,
        [&](wire::Field& field) {
          Breakpoint::Condition& condition = breakpoint.condition.emplace(Breakpoint::Condition{});
          wire::read_fields(field.bytes(), condition.name, condition.op, value_into(condition.value));
        });
  });
  return all;
}

detail::RemoteCommand read_command(std::string_view message) {
  detail::RemoteCommand remote;
  Command& command = remote.command;
  wire::read_fields(
      message, [&](wire::Field& id) { remote.id = id.fixed(); }, remote.deadline, command.verb,
      ids_into(remote.machines, max_command_machines), command.name, value_into(command.value), command.by);
  command.name = repaired(command.name);
  command.by = repaired(command.by);
  return remote;
}

}  // namespace

std::string encode_hello(const ScopeOptions& options, std::string_view recording, Micros started) {
  std::string message;
  wire::Writer out(message);
  wire::put_fields(out, model::protocol_version, recording, repaired(options.game), repaired(options.build));
  for (const auto& [key, value] : options.tags) wire::put_nested(out, 5, repaired(key), repaired(value));
  wire::put(out, 8, options.allow_control);
  wire::put(out, 9, started);
  return message;
}

std::string with_key(std::string hello) {
  wire::Writer out(hello);
  wire::put(out, 10, model::random_hex(32));
  return hello;
}

std::string with_token(std::string hello, std::string_view token) {
  wire::Writer out(hello);
  wire::put(out, 6, repaired(token));
  return hello;
}

std::vector<std::string> encode_outcome(const detail::Answer& answer) {
  std::vector<std::string> parts;
  for (const detail::Result& result : answer.results) {
    if (parts.empty() || parts.back().size() > model::max_message_bytes / 4) {
      wire::Writer(parts.emplace_back()).add_fixed64(1, answer.command);
    }
    std::string entry;
    wire::Writer out(entry);
    wire::put_fields(out, result.machine, static_cast<bool>(result.outcome), result.outcome.reason,
                     repaired(result.outcome.message));
    for (const StateId state : result.states) wire::put(out, 5, state);
    wire::Writer(parts.back()).add_message(2, entry);
  }
  return parts;
}

ServerMessage read_server_message(std::string_view message) {
  ServerMessage read;
  wire::read_fields(
      message,
      [&](wire::Field& field) {
        Welcome& welcome = read.emplace<Welcome>();
        wire::read_fields(field.bytes(), welcome.position,
                          [&](wire::Field& list) { welcome.breakpoints = read_breakpoints(list.bytes()); });
      },
      [&](wire::Field& field) {
        Ack& ack = read.emplace<Ack>();
        wire::read_fields(field.bytes(), ack.position, ack.ended);
      },
      [&](wire::Field& field) { read = read_command(field.bytes()); },
      [&](wire::Field& field) { read = read_breakpoints(field.bytes()); },
      [&](wire::Field& field) {
        wire::read_fields(field.bytes(), ids_into(read.emplace<Watched>().machines, max_watched_machines));
      });
  return read;
}

}  // namespace statescope::link
