// How long each machine has really run: game time without its pauses.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "model/machines.hpp"

namespace statescope::analysis {

using model::Slot;

// The entry at `index`, in a table that grows to hold it.
template <class T>
T& grown(std::vector<T>& table, std::size_t index) {
  if (index >= table.size()) [[unlikely]] {
    table.resize(index + 1);
  }
  return table[index];
}

// Stretches of time that do not count, in constant memory.
struct Breaks {
  Micros total{};
  Micros last_end{};

  void add(Micros length, Micros end) {
    total += length;
    last_end = end;
  }
  // No less than what they took of the time from `since` on.
  [[nodiscard]] Micros after(Micros since) const {
    return last_end > since ? std::min(total, last_end - since) : Micros();
  }
};

class Clocks {
 public:
  // Ahead of each record that is not a transition.
  void observe(Slot slot, const model::Move& move, Micros now) {
    if (move.kind == Kind::paused || move.kind == Kind::resumed) set(slot, move.kind == Kind::paused, now);
    if (move.kind == Kind::began && !move.joined && slot < machines_.size()) machines_[slot] = {};
  }

  // Leaves this time out for every machine.
  void leave_out(Micros start, Micros end) {
    if (!game_.paused) game_.breaks.add(end - start, end);
  }

  // Leaves a gap out, and takes the pauses from the states after it.
  void skip(Micros start, Micros end, const model::Machines& states) {
    leave_out(start, end);
    for (Slot slot = 0; slot < states.slot_count(); ++slot) {
      if (states.facts(slot).paused || slot < machines_.size() || slot == 0) {
        set(slot, states.facts(slot).paused, end);
      }
    }
  }

  // A machine's own clock. Only the difference between two readings means anything.
  [[nodiscard]] Micros read(Slot slot, Micros now) const {
    if (slot >= machines_.size()) return game_.read(now);
    return machines_[slot].read(game_.read(now));
  }

  // No more than what a machine ran from `since` to `now`, for callers that kept no reading.
  [[nodiscard]] Micros ran(Slot slot, Micros since, Micros now) const {
    Micros length = game_.ran(since, now);
    if (slot < machines_.size()) length -= now - since - machines_[slot].ran(since, now);
    return std::max(length, Micros());
  }

 private:
  // The game's watch runs on game time, and a machine's on the game's watch, so no pause counts twice.
  struct Watch {
    Breaks breaks;
    std::optional<Micros> paused;
    Micros paused_reading{};

    [[nodiscard]] Micros read(Micros outer) const { return (paused ? paused_reading : outer) - breaks.total; }
    [[nodiscard]] Micros ran(Micros since, Micros now) const {
      return std::max(std::min(now, paused.value_or(now)) - since - breaks.after(since), Micros());
    }
  };

  void set(Slot slot, bool paused, Micros now) {
    Watch& watch = slot == 0 ? game_ : grown(machines_, slot);
    if (paused == watch.paused.has_value()) return;
    const Micros outer = slot == 0 ? now : game_.read(now);
    if (!paused) watch.breaks.add(outer - watch.paused_reading, now);
    watch.paused = paused ? std::optional(now) : std::nullopt;
    watch.paused_reading = outer;
  }

  Watch game_;
  // Up to the highest slot that was ever paused.
  std::vector<Watch> machines_;
};

}  // namespace statescope::analysis
