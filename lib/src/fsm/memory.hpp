// All that one machine remembers between steps: what a checkpoint copies.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "statescope/detail/spec.hpp"

namespace statescope::detail {

// An event, or a request for a state, that waits its turn.
struct Message {
  enum class Type : std::uint8_t { event, go, push, pop, leave };

  Type type = Type::event;
  Cause cause = Cause::event;
  Reenter reenter = Reenter::no;
  EventId event{};
  StateId state{};
  // The state that asked, which must still be in the same stay; none if that does not matter.
  StateId asker{};
  std::uint32_t asker_stay = 0;
  std::uint32_t line = 0;
  const char* file = nullptr;
  Payload payload{};
  Origin sender{};
  // A name that the chart does not know, and the sender of a command. Shared, so a copy allocates nothing.
  std::shared_ptr<const std::string> unknown_name{};
  std::shared_ptr<const std::string> by{};
};

struct Timer {
  std::chrono::nanoseconds due{};
  // It stops when this state exits. The root never does.
  StateId owner{};
  // One of these three: the owner's Nth `after` edge from 1, a callback, or a delayed event.
  std::uint32_t nth = 0;
  std::shared_ptr<const Context::Callback> callback{};
  EventId event{};
  Payload payload{};
};

// One unbroken time in a state.
struct Stay {
  StateId state{};
  std::uint32_t number = 0;
};

struct Memory {
  enum class Life : std::uint8_t { new_born, running, stopped };

  // In document order.
  std::vector<Stay> active;
  std::uint32_t stays = 0;
  Life life = Life::new_born;
  // Eventless edges went round in circles, and rest until the next event.
  bool cycle_cut = false;
  // A change was made, and eventless edges and deferred events have yet to be looked at.
  bool unsettled = false;
  std::chrono::nanoseconds clock{};
  std::vector<Message> raised;
  std::vector<Message> queued;
  std::vector<Message> deferred;
  // By due time, then in the order in which they started.
  std::vector<Timer> timers;
  // Each history state with each state that it remembers.
  std::vector<std::pair<StateId, StateId>> history;
  // Each entry's leaves, and then none.
  std::vector<StateId> stack;
  // Only in a checkpoint: a machine keeps these apart, under a lock.
  std::vector<Message> posted;
  // Whose it is, so that a checkpoint is not restored into another chart.
  const Blueprint* chart = nullptr;
};

}  // namespace statescope::detail
