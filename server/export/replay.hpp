// For the formats that take whole machines, not single records: which machines, and their states in order.
#pragma once

#include <string>
#include <vector>

#include "server/export/job.hpp"

namespace statescope::exports {

// The machines that a request's `machine` and `chart` mean.
class Selection {
 public:
  // Throws Error for an unknown name, and for any other filter.
  explicit Selection(Job& job);

  [[nodiscard]] bool has(ChartId chart) const { return charts_[raw(chart)]; }
  // Slot 0, the game's own, is always selected.
  [[nodiscard]] bool has(const model::Machines& states, store::Slot slot) const;
  [[nodiscard]] bool has(ChartId chart, MachineId id, std::string_view name) const;

 private:
  std::string pattern_;
  std::vector<bool> charts_;
};

class Replayer {
 public:
  virtual ~Replayer() = default;

  // The states at the range's start, or after a gap.
  virtual void start(const model::Machines& states) = 0;
  // Must apply records `begin` to `end` to the states.
  virtual void advance(model::Machines& states, const model::Records& records, std::uint32_t begin,
                       std::uint32_t end) = 0;
  // `start` follows.
  virtual void gap(const store::Gap& gap) = 0;
};

void replay(Job& job, Replayer& replayer);

}  // namespace statescope::exports
