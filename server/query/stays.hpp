// Tells which leaves each record left and entered, by watching the one `apply` at work.
#pragma once

#include <algorithm>
#include <optional>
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

  states.check(catalog, records, excerpt.begin);
  states.apply(catalog, records, excerpt.begin, excerpt.end, [&](std::uint32_t index, Micros now) {
    if (pending != nullptr) finish();
    const model::Move& move = moves[records.steps[index]];
    const Slot slot = records.slots[index];
    watcher.record(excerpt, index, move, now);
    if (move.simple && states.cells()[slot].leaf == move.from) [[likely]] {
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
