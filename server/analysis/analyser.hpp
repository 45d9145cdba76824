// Runs the detectors over a recording. They are driven by records alone and judge when asked, so the
// answer does not depend on how often anyone asked before.
#pragma once

#include <vector>

#include "server/analysis/analyses.hpp"
#include "server/analysis/limits.hpp"
#include "server/analysis/pileup.hpp"
#include "server/analysis/refusals.hpp"
#include "server/analysis/restless.hpp"
#include "server/analysis/stuck.hpp"
#include "server/query/stays.hpp"
#include "server/store/follower.hpp"

namespace statescope::analysis {

class Analyser : public query::Observer {
 public:
  // Of the next record that it needs.
  [[nodiscard]] model::Position position() const noexcept {
    return std::max(own_states_.position, followed_);
  }

  // Before it follows any record that uses a new definition.
  void learn(const model::Catalog& catalog);
  // All that the view has from `position` on.
  void read(const Reader& reader);
  // Applies records that start at `position` to a writer's states, as a store::Follower does.
  void follow(model::Machines& states, const model::Records& records, std::uint32_t begin,
              const store::Follower::Before& before);
  // After `read`. The game's time and frame move on without records too.
  [[nodiscard]] std::vector<pb::Finding> report(Micros time, std::uint64_t frame) const;

  // For the replay.
  void swapped(const query::Excerpt& excerpt, const query::Swaps& swaps);
  void record(const query::Excerpt& excerpt, std::uint32_t index, const model::Move& move, Micros now);
  void left(Slot slot, const model::Move& move, const model::Leaf& leaf, Micros now);
  void skipped(const store::Gap& gap);

 private:
  void note_step(std::uint32_t step);
  void pass_time(const model::Records& records, std::uint32_t index, Micros now);
  Happening happening(Slot slot, std::uint32_t step, model::Position position);
  [[nodiscard]] Micros halted(Micros now, std::uint64_t frame) const;
  void count_in(ChartId chart);
  void note_value(ValueId id, std::string_view value);
  void other(const Happening& record, const model::Records& records, std::uint32_t index);
  void fill(const Finding& finding, pb::Finding& out) const;

  Scene scene_;
  // They fall behind while it follows a writer.
  model::Machines own_states_;
  model::Position followed_ = 0;
  const store::Follower::Before* before_ = nullptr;
  // Of the latest record.
  Micros latest_{};
  model::Position change_ = 0;
  std::uint32_t step_ = 0;
  // By step id.
  std::vector<std::uint32_t> occurred_;
  // The swaps that have not occurred. Most games define a step as they first take it.
  std::uint32_t unseen_steps_ = 0;

  StuckDetector stuck_;
  LimitDetector limits_;
  RestlessDetector restless_;
  RefusalDetector refusals_;
  PileupDetector pileup_;
};

}  // namespace statescope::analysis
