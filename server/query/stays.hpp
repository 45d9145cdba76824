// Tells which leaves each record left and entered, by watching the one `apply` at work.
#pragma once

#include <algorithm>
#include <array>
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

// Consecutive swaps of one time, from entry `begin` of an excerpt, as columns. They have been applied,
// which changed no facts.
struct Swaps {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
  Micros now{};
  const Slot* slots = nullptr;
  const std::uint32_t* steps = nullptr;
  // In the leaf that each left.
  const Micros* stays = nullptr;
};

// Hears of swaps in bulk, in place of `record`, `left` and `entered`: short loops overlap their cache misses.
template <class Watcher>
concept BulkObserver =
    requires(Watcher& watcher, const Excerpt& excerpt) { watcher.swapped(excerpt, Swaps()); };

template <class Watcher>
class StayWitness : public model::Machines::Witness {
 public:
  StayWitness(const model::Catalog& catalog, const Excerpt& excerpt, const model::Machines& states,
              Watcher& watcher)
      : excerpt_(excerpt),
        states_(states),
        watcher_(watcher),
        moves_(catalog.moves().data()),
        slots_(excerpt.records->slots.data()),
        steps_(excerpt.records->steps.data()),
        first_(excerpt.begin) {}

  void swapping(std::uint32_t index, const model::Machines::Cell& cell, Micros now) {
    if constexpr (BulkObserver<Watcher>) {
      stays_[index - first_] = now - cell.since;
    } else {
      const model::Move& move = moves_[steps_[index]];
      watcher_.record(excerpt_, index, move, now);
      watcher_.left(slots_[index], move, {move.from, cell.since}, now);
      watcher_.entered(slots_[index], move, now);
    }
  }

  void swapped(std::uint32_t begin, std::uint32_t end, Micros now) {
    first_ = end;
    if constexpr (BulkObserver<Watcher>)
      watcher_.swapped(excerpt_, {begin, end - begin, now, slots_ + begin, steps_ + begin, stays_.data()});
  }

  void before(std::uint32_t index, Micros now) {
    first_ = index + 1;
    move_ = &moves_[steps_[index]];
    slot_ = slots_[index];
    watcher_.record(excerpt_, index, *move_, now);
    before_.clear();
    if (is_change(move_->kind) && states_.live(slot_)) states_.add_leaves(slot_, before_);
    if (move_->kind != Kind::ended) return;
    for (const model::Leaf& leaf : before_) watcher_.left(slot_, *move_, leaf, now);
  }

  // What such a change did is worked out from the difference.
  void after(Micros now) {
    if (!is_change(move_->kind) || move_->kind == Kind::ended) return;
    after_.clear();
    states_.add_leaves(slot_, after_);
    const auto take = [&](const model::Leaf& leaf) {
      const auto found = std::ranges::find(after_, leaf);
      if (found == after_.end()) return false;
      after_.erase(found);
      return true;
    };
    const bool entered = take({move_->to, now});
    for (const model::Leaf& leaf : before_) {
      if (!take(leaf)) watcher_.left(slot_, *move_, leaf, now);
    }
    if (entered) watcher_.entered(slot_, *move_, now);
  }

 private:
  const Excerpt& excerpt_;
  const model::Machines& states_;
  Watcher& watcher_;
  const model::Move* const moves_;
  const Slot* const slots_;
  const std::uint32_t* const steps_;

  // Of the swaps from this entry on.
  std::uint32_t first_;
  std::array<Micros, BulkObserver<Watcher> ? model::Machines::most_swaps : 0> stays_;
  // Of the record that is no swap.
  const model::Move* move_ = nullptr;
  Slot slot_ = 0;
  std::vector<model::Leaf> before_;
  std::vector<model::Leaf> after_;
};

template <class Watcher>
void replay(const model::Catalog& catalog, const Excerpt& excerpt, model::Machines& states,
            Watcher& watcher) {
  if (!excerpt.checked) states.check(catalog, *excerpt.records, excerpt.begin);
  states.apply(catalog, *excerpt.records, excerpt.begin, excerpt.end,
               StayWitness(catalog, excerpt, states, watcher));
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
