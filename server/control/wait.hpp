// Waits for a machine to be in a state.
#pragma once

#include "server/control/hub.hpp"

namespace statescope::control {

// Throws Error for a state that the machine's chart lacks, or a machine that a running game never had by
// the deadline, and Cancelled on a stop.
[[nodiscard]] pb::WaitReply wait_for_state(Hub& hub, const pb::WaitRequest& request,
                                           const std::stop_token& stop);

}  // namespace statescope::control
