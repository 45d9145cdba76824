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

  // A transition between two leaves. It is `meant` if a timer or a client made it.
  void moved(const Scene& scene, const Happening& record, bool meant) {
    const model::Move& move = record.move;
    Chart& chart = charts_[raw(move.chart)];
    Leaf& leaf = chart.leaves[raw(move.from)];
    Run& run = grown(runs_[leaf.row], record.slot);
    const Micros stay = record.now - run.last;
    const bool quick = stay <= quick_stay;
    ++leaf.stays;
    leaf.quick += quick ? 1 : 0;

    // Written without branches, since whether a move goes back is as good as random.
    const std::uint32_t back = static_cast<std::uint32_t>(move.to == run.came_from) &
                               static_cast<std::uint32_t>(quick) & static_cast<std::uint32_t>(!meant) &
                               static_cast<std::uint32_t>(move.to != move.from);
    run.flips = (run.flips + 1) * back;
    run.rapid_flips = (run.rapid_flips + 1) * (back & static_cast<std::uint32_t>(stay <= rapid_stay));
    run.start = back != 0 ? run.start : record.now;
    const std::uint32_t same_instant = stay == 0s ? 1 : 0;
    run.burst = run.burst * same_instant + (meant ? 0 : 1);
    chart.instants += 1 - same_instant;
    ++chart.moves;
    run.came_from = move.from;
    run.last = record.now;
    if (run.flips >= long_run || run.burst >= storm_size) [[unlikely]] {
      look_closer(scene, record, run);
    }
  }

  // The slot's machine began or was rewound, so its next move continues nothing.
  void interrupt(Slot slot);
  void interrupt_all();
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

  // The latest moves in one region of one machine.
  struct Run {
    Micros last = -1h;
    Micros start{};
    StateId came_from{};
    // Quick moves in a row that each undid the one before, and how many of the latest were rapid.
    std::uint32_t flips = 0;
    std::uint32_t rapid_flips = 0;
    // Moves at the time `last`.
    std::uint32_t burst = 0;
  };
  struct Leaf {
    std::uint32_t row = 0;
    std::uint64_t stays = 0;
    std::uint64_t quick = 0;
  };
  struct Chart {
    std::vector<Leaf> leaves;
    // Moves, and the instants at which a machine made any.
    std::uint64_t moves = 0;
    std::uint64_t instants = 0;
    // The same within storms.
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

  void look_closer(const Scene& scene, const Happening& record, const Run& run);

  std::vector<Chart> charts_;
  Micros excused_until_{-1};
  // By row and slot.
  std::vector<std::vector<Run>> runs_{1};
  std::map<std::tuple<ChartId, StateId, StateId>, Pair> pairs_;
};

}  // namespace statescope::analysis
