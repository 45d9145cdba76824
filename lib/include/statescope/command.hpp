// A client's request to one machine, and its answer.
#pragma once

#include <string>

#include "statescope/types.hpp"
#include "statescope/value.hpp"

namespace statescope {

struct Command {
  Verb verb = Verb::none;
  // The event, state or value.
  std::string name;
  // The payload, or the new value.
  Value value;
  std::string by;
};

// What became of an event, request or command. True if it was taken.
struct Outcome {
  Reason reason = Reason::none;
  // Says more than the reason does, such as the nearest name. May be empty.
  std::string message;

  explicit operator bool() const noexcept { return reason == Reason::none; }
};

}  // namespace statescope
