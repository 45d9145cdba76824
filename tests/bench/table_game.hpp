// The cheapest dispatch there is, for peers that record and have no engine.
#pragma once

#include <array>
#include <vector>

#include "examples/crowd/workload.hpp"

namespace bench {

class TableGame {
 public:
  explicit TableGame(const crowd::Settings& settings) : states(settings.machines, crowd::idle) {
    for (std::size_t from = 0; from < crowd::edges.size(); ++from) {
      for (const crowd::Edge edge : crowd::edges[from]) next_[from][edge.event] = edge.to;
    }
  }

  crowd::State send(crowd::Cue cue) {
    return states[cue.machine()] = next_[states[cue.machine()]][cue.event()];
  }

  std::vector<crowd::State> states;

 private:
  std::array<std::array<crowd::State, 16>, 8> next_{};
};

}  // namespace bench
