// Finds charts whose machines keep beginning, stand still and never end.
#pragma once

#include <optional>
#include <vector>

#include "server/analysis/finding.hpp"

namespace statescope::analysis {

class PileupDetector {
 public:
  // After the scene's population has changed.
  void began(const Scene& scene, ChartId id, Micros now);
  void ended(const Scene& scene, ChartId id, Micros now);
  // A gap hides who began and ended, so the count starts again.
  void skipped();

  void report(Micros now, std::vector<Finding>& findings) const;

 private:
  struct Sample {
    Micros time{};
    Scene::Population population;
  };
  struct Chart {
    // Taken when a machine begins, at least `interval` apart, so that a game's shutdown changes nothing.
    std::vector<Sample> samples;
    Micros interval = 2s;
    // The verdict at the latest sample.
    std::optional<Finding> finding;
    Micros holds_until{};
    std::optional<Micros> first_end;
  };

  static void judge(const Scene& scene, ChartId id, Chart& chart);

  std::vector<Chart> charts_;
};

}  // namespace statescope::analysis
