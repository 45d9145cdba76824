// A client's command, from the names that it typed to an answer for each machine.
#pragma once

#include "server/control/hub.hpp"

namespace statescope::control {

// Waits for the game. Throws Error for a request that names nothing, and Cancelled on a stop.
[[nodiscard]] pb::CommandReply run_command(Hub& hub, pb::Verb verb, const pb::CommandRequest& request,
                                           const std::stop_token& stop);

}  // namespace statescope::control
