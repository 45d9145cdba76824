// What a server needs of its own process.
#pragma once

namespace statescope::platform {

// Allows as many open files as the system will, since each live game needs four. Makes a write past a limit
// on the size of files fail, where it would end the process.
void prepare_to_serve();

}  // namespace statescope::platform
