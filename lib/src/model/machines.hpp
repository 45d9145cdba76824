// The states of all machines at one position, and the one `apply` that turns records into states.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/catalog.hpp"
#include "model/limits.hpp"
#include "model/records.hpp"

namespace statescope::model {

struct Leaf {
  StateId state{};
  Micros since{};

  friend bool operator==(const Leaf&, const Leaf&) = default;
};

struct Reading {
  ValueId id{};
  // A Value message.
  std::string value;

  friend bool operator==(const Reading&, const Reading&) = default;
};

// What most records leave alone.
struct Facts {
  MachineId id{};
  std::string name;
  Supports supports;
  bool paused = false;
  Micros began{};
  // The active leaves after the first.
  std::vector<Leaf> more_leaves;
  std::vector<Reading> values;

  friend bool operator==(const Facts&, const Facts&) = default;
};

// Slot 0 is the game: its facts hold the pause of all machines and the values of charts. A copy costs
// 16 bytes a slot, since the two share pages of facts until either changes them.
class Machines {
 public:
  // What every transition touches. A slot is live if it has a chart.
  struct Cell {
    StateId leaf{};
    ChartId chart{};
    Micros since{};
  };
  static constexpr Slot page_slots = 256;
  struct Page {
    std::uint64_t owner = 0;
    std::array<Facts, page_slots> facts;
  };

  // These are the states just before this record.
  Position position = 0;
  // The last stamp applied.
  Micros time{};
  std::uint64_t frame = 0;
  // How many records before `position` were transitions, in gaps too.
  std::uint64_t transitions = 0;

  Machines();

  // One more than the highest slot in use so far.
  [[nodiscard]] Slot slot_count() const noexcept { return cells_.size(); }
  [[nodiscard]] std::uint32_t live_count() const noexcept { return live_; }
  [[nodiscard]] bool live(Slot slot) const noexcept {
    return slot < slot_count() && raw(cells_[slot].chart) != 0;
  }
  [[nodiscard]] std::span<const Cell> cells() const noexcept { return cells_; }
  // For a slot below slot_count().
  [[nodiscard]] const Facts& facts(Slot slot) const {
    return pages_[slot / page_slots]->facts[slot % page_slots];
  }
  [[nodiscard]] std::vector<Leaf> leaves(Slot slot) const;
  void add_leaves(Slot slot, std::vector<Leaf>& to) const;
  // False only if no machine has more than one, which spares a loop over all slots their facts.
  [[nodiscard]] bool may_have_more_leaves() const noexcept { return more_leaves_; }
  // Two Machines with the same roster have the same machines in the same slots.
  [[nodiscard]] std::uint64_t roster() const noexcept { return roster_; }
  // A page that two copies share has not changed between them.
  [[nodiscard]] std::shared_ptr<const Page> page(std::size_t number) const { return pages_[number]; }

  // Sets one slot, from a snapshot or keyframe. The ids must be the catalog's.
  void put(Slot slot, Cell cell, Facts facts);

  // Throws Malformed unless the records from `begin` on can follow these states: known steps, time that
  // does not go back, and each record for a live machine of its step's chart. Changes nothing.
  void check(const Catalog& catalog, const Records& records, std::uint32_t begin = 0) const;

  // What `apply` tells as it goes. A caller derives from this, and hides what it needs.
  struct Witness {
    // Ahead of a swap: a transition from a machine's first leaf to another, which nearly every record is.
    void swapping(std::uint32_t /*index*/, const Cell& /*cell*/, Micros /*now*/) {}
    // After consecutive swaps of one time, `most_swaps` at most.
    void swapped(std::uint32_t /*begin*/, std::uint32_t /*end*/, Micros /*now*/) {}
    // Around any other record.
    void before(std::uint32_t /*index*/, Micros /*now*/) {}
    void after(Micros /*now*/) {}
  };
  static constexpr std::uint32_t most_swaps = 512;

  // Applies records `begin` to `end`, which must have passed `check`. If `from` is not active, as when a
  // polled machine skips a state, the first leaf gives way.
  template <class Watcher = Witness>
  void apply(const Catalog& catalog, const Records& records, std::uint32_t begin, std::uint32_t end,
             Watcher&& witness = {}) {
    std::uint32_t index = begin;
    for (const Stamp& stamp : records.stamps_from(begin)) {
      if (index >= end) break;
      // A block keeps no such stamp, and must give the same states as its batches.
      if (stamp.end == index) continue;
      const Micros now = stamp.time;
      for (const std::uint32_t stop = std::min(stamp.end, end); index < stop;) {
        const std::uint32_t first = index;
        index = swap_leaves(catalog, records, first, std::min(stop, first + most_swaps), now, witness);
        if (index != first) {
          transitions += index - first;
          witness.swapped(first, index, now);
        } else {
          witness.before(index, now);
          apply_other(catalog, records, index++, now);
          witness.after(now);
        }
      }
      time = now;
      frame = stamp.frame;
    }
    position = records.first + end;
  }

 private:
  // Marks the pages that one Machines may change in place. Copying renews it on both sides.
  struct Owner {
    mutable std::atomic<std::uint64_t> id{fresh()};
    Owner() = default;
    Owner(const Owner& other) { other.id = fresh(); }
    Owner(Owner&& other) noexcept : id(other.id.exchange(fresh())) {}
    Owner& operator=(Owner other) noexcept {
      id = other.id.load();
      return *this;
    }
    static std::uint64_t fresh() noexcept;
  };

  // Gives the first record that is no swap. A function of its own, so that its loop stays in registers.
  template <class Watcher>
  [[gnu::noinline]] std::uint32_t swap_leaves(const Catalog& catalog, const Records& records,
                                              std::size_t index, std::size_t end, Micros now,
                                              Watcher& witness) {
    const Move* const moves = catalog.moves().data();
    const Slot* const slots = records.slots.data();
    const std::uint32_t* const steps = records.steps.data();
    Cell* const cells = cells_.data();
    for (; index < end; ++index) {
      const Move& move = moves[steps[index]];
      if (!move.simple) break;
      Cell& cell = cells[slots[index]];
      if (cell.leaf != move.from) break;
      witness.swapping(index, cell, now);
      cell.leaf = move.to;
      cell.since = now;
    }
    return index;
  }

  void apply_other(const Catalog& catalog, const Records& records, std::uint32_t index, Micros now);
  void change_leaf(Slot slot, StateId from, StateId to, Micros now);
  Facts& own_facts(Slot slot);

  std::vector<Cell> cells_;
  std::vector<std::shared_ptr<Page>> pages_;
  std::uint32_t live_ = 0;
  bool more_leaves_ = false;
  std::uint64_t roster_ = 0;
  Owner owner_;
};

// A witness that calls `visit(index, time)` ahead of each record, when the slots are as it found them.
template <class Visit>
struct Ahead : Machines::Witness {
  explicit Ahead(Visit visit) : before(std::move(visit)) {}
  void swapping(std::uint32_t index, const Machines::Cell& /*cell*/, Micros now) { before(index, now); }

  Visit before;
};

}  // namespace statescope::model
