// Finds stays in a leaf that are far longer than the others there, or than its timer.
#pragma once

#include <vector>

#include "server/analysis/finding.hpp"

namespace statescope::analysis {

class StuckDetector {
 public:
  // Before any record that uses a new definition.
  void learn(const model::Catalog& catalog);

  void began(const model::Move& move) { charts_[raw(move.chart)].leaves[raw(move.to)].home = true; }
  // A timer was given this length.
  void tuned(const ValueDef& timer, Micros length);

  // `forced` if a client's command did it.
  [[gnu::always_inline]] void left(const Scene& scene, Slot slot, const model::Move& move,
                                   const model::Leaf& leaf, Micros now, bool forced) {
    Chart& chart = charts_[raw(move.chart)];
    if (move.kind != Kind::transition || forced) [[unlikely]] {
      if (move.kind != Kind::rewind) cut_short(scene, slot, move.chart, leaf, now);
      return;
    }
    if (now != chart.last_move) note_move(chart, now);
    ++chart.moves;
    Leaf& stays = chart.leaves[raw(leaf.state)];
    ++stays.finished;
    if (now - leaf.since > stays.floor) finish(scene, slot, chart, leaf, now);
  }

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
    std::uint64_t moves = 0;
    Micros first_move{};
    Micros last_move{-1};
    Breaks lulls;
    // By edge id, the longest that each timer was tuned to.
    std::vector<Micros> tuned;
  };

  void note_move(Chart& chart, Micros now);
  void finish(const Scene& scene, Slot slot, Chart& chart, const model::Leaf& leaf, Micros now);
  void cut_short(const Scene& scene, Slot slot, ChartId chart, const model::Leaf& leaf, Micros now);
  [[nodiscard]] Stay measure(const Scene& scene, Slot slot, const Chart& chart, const model::Leaf& leaf,
                             Micros now) const;
  // The shortest unguarded timer that must end a stay in each leaf, or zero. By state id.
  [[nodiscard]] static std::vector<Micros> timers(const model::ChartDef& definition, const Chart& chart);
  static void judge_by_peers(const Chart& chart, const Leaf& leaf, const std::vector<Stay>& unfinished,
                             std::uint64_t machines, Finding& finding);

  std::vector<Chart> charts_;
  Micros last_move_{};
};

}  // namespace statescope::analysis
