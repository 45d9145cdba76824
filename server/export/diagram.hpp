// What the Mermaid and DOT exports both draw.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "server/export/job.hpp"

namespace statescope::exports {

// One chart as it was at the end of the range.
class Diagram {
 public:
  // An edge to one of its targets. A targetless one leads back to where it starts.
  struct Arrow {
    // 0 for any state.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::string label;
    bool observed = false;
  };

  Diagram(pb::ChartInfo chart, const model::ChartDef& definition);
  Diagram(const Diagram&) = delete;
  Diagram& operator=(const Diagram&) = delete;

  [[nodiscard]] const std::string& name() const { return chart_.name(); }
  // Those of state 0 are the top-level states.
  [[nodiscard]] const std::vector<const pb::ChartInfo::State*>& children(std::uint32_t state) const {
    return children_[state];
  }
  [[nodiscard]] const std::vector<Arrow>& arrows() const { return arrows_; }
  [[nodiscard]] bool uses_any_state() const;
  [[nodiscard]] bool within(std::uint32_t inner, std::uint32_t outer) const {
    return definition_.within(StateId{inner}, StateId{outer});
  }

  // An identifier that no name can clash with. State 0 is "any state".
  [[nodiscard]] std::string node(std::uint32_t state) const;
  // Its name, and H or H* for a history state.
  [[nodiscard]] static std::string label(const pb::ChartInfo::State& state);

 private:
  pb::ChartInfo chart_;
  const model::ChartDef& definition_;
  std::vector<std::vector<const pb::ChartInfo::State*>> children_;
  std::vector<Arrow> arrows_;
};

// The charts that the job selects.
[[nodiscard]] std::deque<Diagram> diagrams(Job& job);

}  // namespace statescope::exports
