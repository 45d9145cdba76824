// A state machine as a game would write it by hand, with a probe added.
#pragma once

#include <cstdint>

#include "statescope/probe.hpp"

namespace statescope::test {

// [probe]
enum class DoorState : std::uint8_t { closed, open, locked };

inline ProbeChart door_chart(Scope& scope) {
  return {scope, "Door", {.states = {"Closed", "Open", "Locked"}, .events = {"Push"}}};
}

struct Door {
  Door(const ProbeChart& chart, std::string_view name) : probe(chart, name) {
    probe.on_force<DoorState>([this](DoorState next) { set_state(next); });
    probe.on_send([this](std::string_view event, const Value&) { handle(event); });
  }

  void set_state(DoorState next) {
    state = next;
    probe.report(next);
  }

  void handle(std::string_view event) {
    if (event != "Push") return;
    switch (state) {
      case DoorState::closed:
        return set_state(DoorState::open);
      case DoorState::open:
        return set_state(DoorState::closed);
      case DoorState::locked:
        return;
    }
  }

  DoorState state = DoorState::closed;
  Probe probe;
};
// [/probe]

}  // namespace statescope::test
