// Which machines are in one state, and since when. Moves between its descendants do not end a stay.
#pragma once

#include <cstdint>
#include <vector>

#include "server/analysis/clocks.hpp"

namespace statescope::analysis {

// One record, just before it is applied.
struct Happening {
  Slot slot = 0;
  std::uint32_t step = 0;
  const model::Move& move;
  Micros now{};
  // The position of the record that started its change, which joined records share.
  model::Position change = 0;
};

class Presence {
 public:
  struct Stay {
    Micros since{};
    // The machine's clock then.
    Micros reading{};
    model::Position change = 0;
    bool open = false;
  };

  // `states` is indexed by chart id, and has none for the charts that are of no interest.
  explicit Presence(std::vector<StateId> states) : states_(std::move(states)) {}

  // Before any record that uses a new step.
  void learn(const model::Catalog& catalog) {
    while (effects_.size() <= catalog.step_count()) {
      const Step& step = catalog.step(StepId(effects_.size()));
      const StateId state = state_in(step.chart);
      const model::ChartDef& chart = catalog.chart(step.chart);
      const auto crosses = [&](StateId leaf) {
        // A rewind starts every stay that it touches anew.
        return chart.within(leaf, state) &&
               (step.kind != Kind::transition || !chart.within(*step.kept, state));
      };
      Effect& effect = effects_.emplace_back();
      if (raw(state) == 0) continue;
      const bool moves = step.kind == Kind::transition || step.kind == Kind::rewind;
      effect.exits = step.kind == Kind::ended || (moves && crosses(step.from));
      effect.enters = (moves || step.kind == Kind::began) && crosses(step.to);
      if (step.kind == Kind::rewind && effect.exits && chart.within(*step.kept, state)) effect.enters = true;
    }
  }

  [[nodiscard]] StateId state_in(ChartId chart) const {
    return raw(chart) < states_.size() ? states_[raw(chart)] : StateId{};
  }
  [[nodiscard]] bool heeds(std::uint32_t step) const { return effects_[step].exits || effects_[step].enters; }
  [[nodiscard]] bool inside(Slot slot) const { return slot < stays_.size() && stays_[slot].open; }

  // Calls `left(stay)` if the record ends one.
  template <class Left>
  void observe(const Happening& record, const Clocks& clocks, Left&& left) {
    const Effect effect = effects_[record.step];
    if (!effect.exits && !effect.enters) return;
    Stay& stay = grown(stays_, record.slot);
    // A further region's exit must not undo the entry that its own change made.
    if (effect.exits && stay.open && stay.change != record.change) {
      left(stay);
      stay.open = false;
    }
    if (effect.enters && !stay.open)
      stay = {record.now, clocks.read(record.slot, record.now), record.change, true};
  }

  // Calls `visit(slot, stay)` for each stay that has not ended.
  template <class Visit>
  void each(Visit&& visit) const {
    for (Slot slot = 1; slot < stays_.size(); ++slot) {
      if (stays_[slot].open) visit(slot, stays_[slot]);
    }
  }

  // After a gap, every stay counts from its end.
  void restart(const model::Catalog& catalog, const model::Machines& states, const Clocks& clocks,
               Micros now) {
    stays_.clear();
    for (Slot slot = 1; slot < states.slot_count(); ++slot) {
      const ChartId chart = states.cells()[slot].chart;
      if (raw(state_in(chart)) == 0) continue;
      for (const model::Leaf& leaf : states.leaves(slot)) {
        if (!catalog.chart(chart).within(leaf.state, state_in(chart))) continue;
        grown(stays_, slot) = {now, clocks.read(slot, now), states.position - 1, true};
      }
    }
  }

 private:
  struct Effect {
    bool exits = false;
    bool enters = false;
  };

  std::vector<StateId> states_;
  // By step id.
  std::vector<Effect> effects_{1};
  std::vector<Stay> stays_;
};

}  // namespace statescope::analysis
