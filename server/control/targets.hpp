// Finds the game and the machines that a command means.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "server/control/hub.hpp"
#include "server/query/resolve.hpp"

namespace statescope::control {

struct Targets {
  std::shared_ptr<store::Recording> recording;
  // In which they were found.
  store::View view;
  // By rising id. The whole game is machine 0.
  std::vector<query::Target> machines;
};

struct Candidates {
  // The highest rank: a live machine of a connected game.
  static constexpr int running = 3;

  std::vector<Targets> best;
  int rank = 0;
  // Why the first game that lacks the machine does.
  std::exception_ptr unknown;
};

// The games on this server that a request with no recording could mean.
[[nodiscard]] Candidates find_candidates(Hub& hub, const pb::CommandRequest& request);

// Throws Error if the request means no machine, or could mean two games.
[[nodiscard]] Targets find_targets(Hub& hub, const pb::CommandRequest& request);

// The state's path if the charts of these machines agree on it, and else the name as it is. Throws Error,
// naming the nearest, if none of them has it.
[[nodiscard]] std::string state_path(const model::Catalog& catalog,
                                     const std::vector<query::Target>& machines, const std::string& name);

}  // namespace statescope::control
