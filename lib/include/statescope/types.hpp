// The ids, kinds and reasons that games, the protocol and the server share. The numbers are the
// protocol's, where each is explained.
#pragma once

#include <chrono>
#include <cstdint>
#include <type_traits>

namespace statescope {

// Ids count from 1, and a value-initialised one means "none". States, events and edges count within
// their chart.
enum class ChartId : std::uint32_t {};
enum class StateId : std::uint32_t {};
enum class EventId : std::uint32_t {};
enum class EdgeId : std::uint32_t {};
enum class ValueId : std::uint32_t {};
enum class StepId : std::uint32_t {};
enum class MachineId : std::uint64_t {};

// The number behind an id or enumerator.
template <class E>
  requires std::is_enum_v<E>
[[nodiscard]] constexpr std::underlying_type_t<E> raw(E id) noexcept {
  return static_cast<std::underlying_type_t<E>>(id);
}

// A length of game time. Takes any std::chrono duration, or a number of seconds.
class Duration : public std::chrono::nanoseconds {
 public:
  constexpr Duration() noexcept : std::chrono::nanoseconds(0) {}
  template <class Rep, class Period>
  constexpr Duration(std::chrono::duration<Rep, Period> length) noexcept
      : std::chrono::nanoseconds(std::chrono::round<std::chrono::nanoseconds>(length)) {}
  // A negative number or NaN counts as no time.
  constexpr Duration(double seconds) noexcept
      : Duration(std::chrono::duration<double>(seconds > 0 ? (seconds < 1e9 ? seconds : 1e9) : 0)) {}

  [[nodiscard]] constexpr double seconds() const noexcept { return static_cast<double>(count()) / 1e9; }
};

enum class StateKind : std::uint8_t { plain, parallel, final, shallow_history, deep_history };

enum class ValueType : std::uint8_t { number, integer, boolean, text, vector, enumeration };

enum class Kind : std::uint8_t {
  none,
  began,
  transition,
  refusal,
  ended,
  handled,
  rewind,
  value,
  paused,
  resumed,
  command,
  breakpoint,
  bookmark,
  gap,
};

enum class Cause : std::uint8_t { none, event, timer, code, bid, command, always };

enum class Reason : std::uint8_t {
  none,
  no_transition,
  guards_refused,
  already_there,
  unknown_state,
  unknown_event,
  stale_request,
  no_bids,
  deferred,
  paused,
  ended,
  cycle_cut,
  queue_full,
  declined,
  not_allowed,
  unsupported,
  expired,
  no_answer,
  unknown_value,
  bad_value,
  not_paused,
};

enum class Verb : std::uint8_t { none, send, force, set, pause, resume, step };

// What a machine lets clients do.
struct Supports {
  bool send = false;
  bool force = false;
  bool pause = false;
  // Its state is sampled, so a brief one may be missing.
  bool polled = false;

  friend bool operator==(const Supports&, const Supports&) = default;
};

}  // namespace statescope
