// The standard streams and the desktop.
#pragma once

#include <cstdio>
#include <string>

namespace statescope::platform {

// From now on they carry bytes as they are, and a write to a closed pipe fails instead of ending the process.
void prepare_streams();

[[nodiscard]] bool is_terminal(std::FILE* stream);

// Whether the standard output is a terminal that takes escape sequences.
[[nodiscard]] bool takes_colour();

// Whether that is why the last write failed.
[[nodiscard]] bool pipe_is_closed();

// Whether the system opened a console for this process alone, as Windows does on a double click. If so, a
// click in it no longer holds up those who write to it.
[[nodiscard]] bool take_own_console();

// Does nothing where there is no desktop.
void show_in_browser(const std::string& url);

}  // namespace statescope::platform
