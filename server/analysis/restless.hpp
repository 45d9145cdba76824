// Finds machines that move too much: back and forth between two states, or in a storm within one instant.
#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "server/analysis/finding.hpp"
#include "server/query/stays.hpp"

namespace statescope::analysis {

class RestlessDetector {
 public:
  // Before any record that uses a new definition.
  void learn(const model::Catalog& catalog);

  // Transitions between two leaves, in any region.
  void swapped(const Scene& scene, const query::Swaps& swaps);

  // The slot's machine began or was rewound, so its next move continues nothing.
  void interrupt(Slot slot, Micros now);
  // After a gap, which may have brought new slots.
  void interrupt_all(Slot slot_count);
  // Machines may catch up now, on events that queued in a pause or on frames that a rewind took back.
  void excuse(Micros now) { excused_until_ = now + 100ms; }

  // Leaves out the machines of the findings that are there already.
  void report(const Scene& scene, std::vector<Finding>& findings) const;

 private:
  static constexpr Micros quick_stay = 500ms;
  // One frame at 20 a second.
  static constexpr Micros rapid_stay = 51ms;
  static constexpr std::uint32_t long_run = 40;
  static constexpr std::uint32_t storm_size = 100;

  // Shorter runs are common by chance, and get no closer look.
  static constexpr std::uint32_t short_run = 8;
  // Where the measures of a run stop growing.
  static constexpr std::uint32_t most_flips = UINT16_MAX - 1;
  static constexpr std::uint32_t longest_run = Micros(1h).count();

  // The latest moves in one region of one machine. It is small, since each transition touches one.
  struct Run {
    // Quick moves in a row that each undid the one before, and the microseconds that they took.
    std::uint16_t flips = 0;
    // The last move ended a stay of no length. One such is common by chance, and gets no closer look.
    bool instant = false;
    std::uint32_t length = 0;
    StateId came_from{};
  };
  // What only a closer look reads.
  struct Rush {
    // How many of the run's latest flips were rapid.
    std::uint32_t rapid_flips = 0;
    // The moves at the latest instant that had several.
    std::uint32_t burst = 0;
    Micros instant{-1};
  };
  struct Leaf {
    std::uint32_t row = 0;
    // The stays that ended in a transition: slow ones, quick ones, and those of no length.
    std::array<std::uint64_t, 3> ended{};

    [[nodiscard]] std::uint64_t instant() const { return ended[2]; }
    [[nodiscard]] std::uint64_t quick() const { return ended[1] + instant(); }
    [[nodiscard]] std::uint64_t stays() const { return ended[0] + quick(); }
  };
  // All that a step's record needs, one load away.
  struct Way {
    Leaf* leaf = nullptr;
    std::uint32_t row = 0;
    StateId from{};
    // The state that a run must have come from for this to undo its last move, or else none that is.
    StateId undoes{};
    // A timer or a client made it.
    bool meant = false;
  };
  struct Chart {
    std::vector<Leaf> leaves;
    // The moves within storms, and how many storms.
    std::uint64_t storm_moves = 0;
    std::uint64_t storms = 0;
    std::uint32_t worst_storm = 0;
    Finding storm;
  };
  struct Pair {
    Finding rapid;
    Finding quick;
    std::uint64_t flips = 0;
  };

  void note_instant(const Scene& scene, Slot slot, std::uint32_t step, bool again, Micros now);
  void note_flip(const Scene& scene, Slot slot, std::uint32_t step, Micros stay, Micros now);
  void lay_out(std::size_t slots, std::size_t rows);
  [[nodiscard]] std::size_t place(Slot slot, std::uint32_t row) const { return slot * rows_ + row; }

  std::vector<Chart> charts_;
  // By step id.
  std::vector<Way> ways_;
  Micros excused_until_{-1};
  // By `place`.
  std::size_t rows_ = 1;
  std::vector<Run> runs_;
  std::vector<Rush> rushes_;
  std::map<std::tuple<ChartId, StateId, StateId>, Pair> pairs_;
};

}  // namespace statescope::analysis
