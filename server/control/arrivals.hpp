// Follows a recording to see machines enter a state, however briefly they stay.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/view.hpp"

namespace statescope::control {

class Arrivals {
 public:
  struct Arrival {
    MachineId machine{};
    std::string_view name;
    Micros time{};
    model::Slot slot = 0;
    model::Position position = 0;
  };
  using Visit = std::function<void(const Arrival&)>;

  // `state` is a path, or the end of one, in any chart. It stands for its descendants too.
  Arrivals(std::string state, const store::View& view, model::Position start);

  // Each machine that is in the state at the place that has been reached.
  void each_present(const store::View& view, const Visit& visit) const;
  // Reads on, up to `end`. After a gap it visits those that are present.
  void advance(const store::View& view, model::Position end, const Visit& visit);

  [[nodiscard]] bool holds(const model::ChartDef& chart, StateId leaf) const;
  [[nodiscard]] const model::Machines& states() const noexcept { return states_; }

 private:
  void learn_steps(const model::Catalog& catalog);

  std::string state_;
  model::Machines states_;
  // By step id: it leads into the state.
  std::vector<bool> enters_{false};
};

}  // namespace statescope::control
