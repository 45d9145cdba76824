// Finds stays that are longer than the limit which the game set on a state.
#pragma once

#include <vector>

#include "server/analysis/finding.hpp"

namespace statescope::analysis {

class LimitDetector {
 public:
  // Before any record that uses a new definition.
  void learn(const model::Catalog& catalog);

  // Whether any state has a limit.
  [[nodiscard]] bool any() const noexcept { return any_; }

  void observe(const Scene& scene, const Happening& record) {
    for (Limited& state : charts_[raw(record.move.chart)].limited) {
      state.presence.observe(record, scene.clocks, [&](const Presence::Stay& stay) {
        judge(scene, record.slot, stay, record.now, state.limit, "was in ", state.finding);
      });
    }
  }

  // The scene is the one after a gap that lasted until `end`.
  void skipped(const Scene& scene, Micros end);
  void report(const Scene& scene, Micros now, std::vector<Finding>& findings) const;

 private:
  struct Limited {
    Micros limit{};
    Presence presence;
    Finding finding;
  };
  struct Chart {
    std::uint32_t states_seen = 0;
    std::vector<Limited> limited;
  };

  static void judge(const Scene& scene, Slot slot, const Presence::Stay& stay, Micros now, Micros limit,
                    const char* verb, Finding& finding);

  std::vector<Chart> charts_;
  bool any_ = false;
};

}  // namespace statescope::analysis
