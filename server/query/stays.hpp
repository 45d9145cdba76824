// Tells which leaves each record left and entered, by watching the one `apply` at work.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "server/query/walk.hpp"

namespace statescope::query {

// What a query that replays records may want to hear of. It derives from this, and hides what it needs.
struct Observer {
  // Ahead of each record.
  void record(const Excerpt& /*excerpt*/, std::uint32_t /*index*/, const model::Move& /*move*/,
              Micros /*now*/) {}
  // The slot's facts are the machine's own in both, even as it begins or ends.
  void left(Slot /*slot*/, const model::Move& /*move*/, const model::Leaf& /*leaf*/, Micros /*now*/) {}
  void entered(Slot /*slot*/, const model::Move& /*move*/, Micros /*now*/) {}
  // The states are now those after the gap.
  void skipped(const store::Gap& /*gap*/) {}
};

// A transition from a machine's first leaf to another, which nearly every record is.
struct Swap {
  Slot slot = 0;
  std::uint32_t step = 0;
  // In the leaf that it left.
  Micros stay{};
};

// Consecutive records of one time. They have been applied, which changed no facts.
struct Swaps {
  std::span<const Swap> all;
  Position first = 0;
  Micros now{};
};

// Hears of swaps in bulk, in place of `record`, `left` and `entered`: short loops overlap their cache misses.
// It is told with `reached` of each new time, ahead of the first record.
template <class Watcher>
concept BulkObserver = requires(Watcher& watcher, const Excerpt& excerpt) {
  watcher.swapped(Swaps());
  watcher.reached(excerpt, std::uint32_t(), Micros());
};

template <class Watcher>
void replay(const model::Catalog& catalog, const Excerpt& excerpt, model::Machines& states,
            Watcher& watcher) {
  const model::Records& records = *excerpt.records;
  const model::Move* const moves = catalog.moves().data();
  // A change that is not a plain swap of the first leaf is worked out afterwards, from the difference.
  const model::Move* pending = nullptr;
  Slot pending_slot = 0;
  Micros pending_time{};
  std::vector<model::Leaf> before;
  const auto finish = [&] {
    std::vector<model::Leaf> after = states.leaves(pending_slot);
    const auto take = [&](const model::Leaf& leaf) {
      const auto found = std::ranges::find(after, leaf);
      if (found == after.end()) return false;
      after.erase(found);
      return true;
    };
    const bool entered = take({pending->to, pending_time});
    for (const model::Leaf& leaf : before) {
      if (!take(leaf)) watcher.left(pending_slot, *pending, leaf, pending_time);
    }
    if (entered) watcher.entered(pending_slot, *pending, pending_time);
    pending = nullptr;
  };

  // The swaps from record `first_swap` on, and the record and time at which they must be handed over.
  std::array<Swap, BulkObserver<Watcher> ? 512 : 0> swaps;
  std::uint32_t first_swap = excerpt.begin;
  std::uint32_t swaps_end = 0;
  Micros swaps_time{};
  const auto hand_over = [&](std::uint32_t end) {
    if constexpr (BulkObserver<Watcher>) {
      if (end > first_swap)
        watcher.swapped({std::span(swaps).first(end - first_swap), excerpt.position(first_swap), swaps_time});
    }
  };

  const Slot* const slots = records.slots.data();
  const std::uint32_t* const steps = records.steps.data();
  states.check(catalog, records, excerpt.begin);
  states.apply(catalog, records, excerpt.begin, excerpt.end, [&](std::uint32_t index, Micros now) {
    const model::Move& move = moves[steps[index]];
    const Slot slot = slots[index];
    const bool swap = move.simple && states.cells()[slot].leaf == move.from;
    if constexpr (BulkObserver<Watcher>) {
      if (!swap || index >= swaps_end || now != swaps_time) [[unlikely]] {
        hand_over(index);
        if (pending != nullptr) finish();
        watcher.reached(excerpt, index, now);
        first_swap = swap ? index : index + 1;
        swaps_end = swap ? index + swaps.size() : 0;
        swaps_time = now;
      }
      if (swap) [[likely]] {
        swaps[index - first_swap] = {slot, steps[index], now - states.cells()[slot].since};
        return;
      }
    }
    if (pending != nullptr) finish();
    watcher.record(excerpt, index, move, now);
    if (swap) [[likely]] {
      watcher.left(slot, move, {move.from, states.cells()[slot].since}, now);
      watcher.entered(slot, move, now);
    } else if (move.kind == Kind::ended) {
      for (const model::Leaf& leaf : states.leaves(slot)) watcher.left(slot, move, leaf, now);
    } else if (is_change(move.kind)) {
      before = states.live(slot) ? states.leaves(slot) : std::vector<model::Leaf>();
      pending = &move;
      pending_slot = slot;
      pending_time = now;
    }
  });
  hand_over(excerpt.end);
  if (pending != nullptr) finish();
}

// Replays all that a forward walk gives. If that is only some slots, the states of the others go stale.
template <class Watcher>
void replay(const Reader& reader, Walk& walk, model::Machines& states, Watcher& watcher) {
  while (const Excerpt* excerpt = walk.next()) {
    if (excerpt->gap) {
      states = reader.view.states_before(excerpt->gap->end);
      watcher.skipped(*excerpt->gap);
    } else {
      replay(reader.catalog, *excerpt, states, watcher);
    }
  }
}

}  // namespace statescope::query
