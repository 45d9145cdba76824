// Finds stays in a leaf that are far longer than the others there, or than its timer.
#pragma once

#include <vector>

#include "server/analysis/finding.hpp"
#include "server/query/stays.hpp"

namespace statescope::analysis {

class StuckDetector {
 public:
  // Before any record that uses a new definition.
  void learn(const model::Catalog& catalog);

  void began(const model::Move& move) { charts_[raw(move.chart)].leaves[raw(move.to)].home = true; }
  // A timer was given this length.
  void tuned(const ValueDef& timer, Micros length);

  void swapped(const Scene& scene, const query::Swaps& swaps);
  void left(const Scene& scene, Slot slot, std::uint32_t step, const model::Leaf& leaf, Micros now);

  void report(const Scene& scene, Micros now, std::vector<Finding>& findings) const;

 private:
  struct Stay {
    Suspect who;
    // Without pauses; and also without the time in which no machine of the chart, or of the game, moved.
    Micros length{};
    Micros among_peers{};
    Micros in_play{};
    // When the machine ended or was forced out, if it was.
    std::optional<Micros> cut;
    bool never_moved = false;
  };

  struct Leaf {
    // The stays that the machine's own transition ended, and the longest of them, longest first.
    std::uint64_t finished = 0;
    std::vector<Micros> longest;
    // A stay must pass this to be among them.
    Micros floor{-1};
    Stay record;
    // A heap of the longest stays that were cut short.
    std::vector<Stay> cut;
    // Machines begin here.
    bool home = false;
  };

  struct Chart {
    std::vector<Leaf> leaves;
    Micros first_move{};
    Micros last_move{-1};
    Breaks lulls;
    // By edge id, the longest that each timer was tuned to.
    std::vector<Micros> tuned;

    [[nodiscard]] std::uint64_t moves() const;
  };

  // What a step does to the stay in its `from`.
  struct Exit {
    Chart* chart = nullptr;
    Leaf* leaf = nullptr;
    // A stay up to this long needs only counting. It lags behind the leaf's own.
    Micros floor{-1};
    StateId from{};
    // A transition that no client's command made.
    bool own = false;
  };

  void end_stay(const Scene& scene, Slot slot, const Exit& exit, Micros stay, Micros now);
  void note_move(Chart& chart, Micros now);
  void finish(const Scene& scene, Slot slot, Chart& chart, const model::Leaf& leaf, Micros now);
  void cut_short(const Scene& scene, Slot slot, Chart& chart, const model::Leaf& leaf, Micros now);
  [[nodiscard]] Stay measure(const Scene& scene, Slot slot, const Chart& chart, const model::Leaf& leaf,
                             Micros now) const;
  // The shortest unguarded timer that must end a stay in each leaf, or zero. By state id.
  [[nodiscard]] static std::vector<Micros> timers(const model::ChartDef& definition, const Chart& chart);
  static void judge_by_peers(const Chart& chart, const Leaf& leaf, const std::vector<Stay>& unfinished,
                             std::uint64_t machines, Finding& finding);

  std::vector<Chart> charts_;
  // By step id.
  std::vector<Exit> exits_;
  Micros last_move_{};
};

}  // namespace statescope::analysis
