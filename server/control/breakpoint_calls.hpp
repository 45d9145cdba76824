// Clients' requests about breakpoints, checked against the recordings. Each throws Error for a wrong one.
#pragma once

#include "server/control/hub.hpp"

namespace statescope::control {

// The one that it names, or else the only live one, or else the newest.
[[nodiscard]] std::string game_of(Hub& hub, const pb::BreakpointsRequest& request);

pb::BreakpointsReply add_breakpoint(Hub& hub, const pb::BreakpointsRequest& request);

}  // namespace statescope::control
