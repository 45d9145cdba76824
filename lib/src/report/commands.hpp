// Runs what the server asked for, at the game's safe point.
#pragma once

namespace statescope::detail {

class Hub;

// Scope::poll.
void poll(Hub& hub);

// Lets go of every machine that a client or a breakpoint holds. False if there was none.
bool resume_everything(Hub& hub);

}  // namespace statescope::detail
