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
  static constexpr Micros longest_run = 1h;

  // The latest moves in one region of one machine. It is one word, since each transition rewrites one.
  class Run {
   public:
    // No run has come from this. States whose ids differ by a multiple of it pass for one.
    static constexpr std::uint32_t nowhere = 0x8000;
    // Added to a state's mark if the stay in it had no length.
    static constexpr std::uint32_t instant = 0x8000;
    static std::uint32_t mark(StateId state) { return raw(state) % nowhere; }

    Run() = default;
    Run(std::uint16_t last, std::uint64_t flips, Micros length)
        : word_(last | flips << 16U | static_cast<std::uint64_t>(length.count()) << 32U) {}

    // The mark of the state that it came from, and `instant`.
    [[nodiscard]] std::uint16_t last() const { return word_; }
    // Quick moves in a row that each undid the one before, and the time that they took.
    [[nodiscard]] std::uint32_t flips() const { return static_cast<std::uint32_t>(word_) >> 16U; }
    [[nodiscard]] Micros length() const { return Micros(word_ >> 32U); }

    // Whether a move is a flip is as good as random, so this takes no branch.
    void move(std::uint32_t left, Micros stay, std::uint64_t is_flip) {
      word_ = (((word_ | 0xFFFFU) + 1 + Run(0, 0, stay).word_) & (0 - is_flip)) | left;
    }
    void mark_instant() { word_ |= instant; }

   private:
    std::uint64_t word_ = 0;
  };
  // What only a closer look reads.
  struct Rush {
    // How many of the run's latest flips were rapid.
    std::uint32_t rapid_flips = 0;
    // The moves at the latest instant that had several.
    std::uint32_t burst = 0;
    Micros instant{-1};
  };
  // All that a step's record needs, one load away.
  struct Way {
    // The stays that it ended: slow ones, quick ones, and those of the quick ones that had no length.
    std::array<std::uint64_t, 3> ended{};
    std::uint16_t row = 0;
    std::uint16_t from = 0;
    // Where a run must have come from for this to undo its last move.
    std::uint16_t undoes = Run::nowhere;
    // A timer or a client made it.
    bool meant = false;
  };
  struct Chart {
    // By state id.
    std::vector<std::uint32_t> rows;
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
