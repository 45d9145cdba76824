// A cached edge between two leaves, with callbacks.
//
// Among thousands of machines, reaching a core costs several cache misses, and most callbacks only touch
// their owner. So a hop runs on the machine's inline part alone, until a callback calls into any machine:
// only then is the core told that it is in the middle of a change.
#pragma once

#include <optional>

#include "fsm/core.hpp"

namespace statescope::detail {

class Hop {
 public:
  Hop(Core& core, void* machine_owner, std::uint32_t& leaf, EventId event, std::uint64_t cell)
      : from{leaf},
        to{static_cast<std::uint32_t>(cell) & ~cell_has_callbacks},
        owner(machine_owner),
        core_(core),
        leaf_(leaf),
        event_(event),
        step_(StepId(cell >> 32U)) {}

  // The record is already written.
  void run(const Tables& chart);

  // Every way into a core starts with this.
  static void tell_core() {
    if (untold_ != nullptr) untold_->tell();
  }
  // This thread's hop, if it is of `core` and the core does not know of it.
  [[nodiscard]] static const Hop* untold(const Core* core) noexcept {
    return untold_ != nullptr && &untold_->core_ == core ? untold_ : nullptr;
  }

  const StateId from;
  const StateId to;
  void* const owner;

 private:
  void tell();
  // False if the machine's life ended meanwhile.
  [[nodiscard]] bool call(const Hooks& hooks, StateId state);

  static constinit thread_local Hop* untold_;

  Core& core_;
  // The machine's, which cannot move before the core is told.
  std::uint32_t& leaf_;
  const EventId event_;
  const StepId step_;
  bool exited_ = false;
  std::uint32_t life_ = 0;
  std::optional<Core::Busy> told_;
};

}  // namespace statescope::detail
