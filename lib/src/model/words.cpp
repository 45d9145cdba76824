#include "model/words.hpp"

#include <array>

namespace statescope::model {
namespace {

template <class E, class... Words>
std::string_view pick(E value, Words... words) {
  const std::array<const char*, sizeof...(words)> table{words...};
  return raw(value) < table.size() ? table[raw(value)] : "";
}

}  // namespace

std::string_view word(Kind kind) noexcept {
  return pick(kind, "", "began", "transition", "refusal", "ended", "handled", "rewind", "value", "paused",
              "resumed", "command", "break", "bookmark", "gap");
}

std::string_view word(Cause cause) noexcept {
  return pick(cause, "", "event", "timer", "code", "bid", "command", "always");
}

std::string_view word(Reason reason) noexcept {
  return pick(reason, "", "no transition", "guards refused", "already there", "unknown state",
              "unknown event", "stale request", "no bids", "deferred", "paused", "ended", "cycle cut",
              "queue full", "declined", "not allowed", "unsupported", "expired", "no answer", "unknown value",
              "bad value", "not paused");
}

std::string_view word(Verb verb) noexcept {
  return pick(verb, "", "send", "force", "set", "pause", "resume", "step");
}

std::string_view word(ValueType type) noexcept {
  return pick(type, "number", "integer", "boolean", "text", "vector", "enum");
}

}  // namespace statescope::model
