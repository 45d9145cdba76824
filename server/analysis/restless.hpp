// Finds machines that move too much: back and forth between two states, or in a storm within one instant.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "server/analysis/finding.hpp"

namespace statescope::analysis {

class RestlessDetector {
 public:
  // Before any record that uses a new definition. `regions` names each state's region, by state id.
  void learn(ChartId chart, const std::vector<StateId>& regions);

  // A transition between two leaves, after a stay of this length. It is `meant` if a timer or a client made
  // it.
  [[gnu::always_inline]] void moved(const Scene& scene, Slot slot, const model::Move& move, Micros stay,
                                    Micros now, bool meant) {
    Leaf& leaf = charts_[raw(move.chart)].leaves[raw(move.from)];
    Run& run = runs_[leaf.row][slot];
    // Written without branches, since whether a move goes back is as good as random.
    const auto mask = [](bool holds) { return 0U - static_cast<std::uint32_t>(holds); };
    const std::uint32_t quick = mask(stay <= quick_stay);
    const std::uint32_t same_instant = mask(stay == 0s);
    const std::uint32_t back =
        quick & mask(move.to == run.came_from) & mask(!meant) & mask(move.to != move.from);
    ++leaf.stays;
    leaf.quick += quick & 1U;
    leaf.instant += same_instant & 1U;

    run.flips = std::min(run.flips + 1U, most_flips) & back;
    run.rapid_flips = (run.rapid_flips + 1U) & back & mask(stay <= rapid_stay);
    run.length = std::min(run.length + static_cast<std::uint32_t>(stay.count()), longest_run) & back;
    run.burst = (run.burst & same_instant) + (meant ? 0 : 1);
    run.came_from = move.from;
    if (run.flips >= long_run || run.burst >= storm_size) [[unlikely]] {
      look_closer(scene, slot, move, now, run);
    }
  }

  // The slot's machine began or was rewound, so its next move continues nothing.
  void interrupt(Slot slot);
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

  // Where the measures of a run stop growing.
  static constexpr std::uint32_t most_flips = UINT16_MAX;
  static constexpr std::uint32_t longest_run = Micros(1h).count();

  // The latest moves in one region of one machine. It is small, since each transition touches one.
  struct Run {
    // Quick moves in a row that each undid the one before, how many of the latest were rapid, and the
    // microseconds that they took.
    std::uint16_t flips = 0;
    std::uint16_t rapid_flips = 0;
    std::uint32_t length = 0;
    // Moves at the latest one's instant.
    std::uint32_t burst = 0;
    StateId came_from{};
  };
  struct Leaf {
    std::uint32_t row = 0;
    // Those that ended in a transition, and of those the quick ones and the ones of no length.
    std::uint64_t stays = 0;
    std::uint64_t quick = 0;
    std::uint64_t instant = 0;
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

  void look_closer(const Scene& scene, Slot slot, const model::Move& move, Micros now, const Run& run);

  std::vector<Chart> charts_;
  Micros excused_until_{-1};
  // By row and slot. All rows are as long.
  std::vector<std::vector<Run>> runs_{1};
  std::map<std::tuple<ChartId, StateId, StateId>, Pair> pairs_;
};

}  // namespace statescope::analysis
