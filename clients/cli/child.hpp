// Runs another program in place of this one, as far as its user can tell.
#pragma once

#include <string>
#include <vector>

namespace statescope::cli {

// Gives its exit code, or 128 plus the signal that ended it. It shares the standard streams, gets `variable`
// (NAME=VALUE) in its environment, and from now on gets the signals that ask this process to end. Throws
// Failure if it cannot start.
[[nodiscard]] int run_child(std::vector<std::string> arguments, std::string variable);

}  // namespace statescope::cli
