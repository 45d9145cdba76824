// Reads the command line by the grammar.
#pragma once

#include "clients/cli/grammar.hpp"

namespace statescope::cli {

// Fills in `options`, and gives the command to run; or prints the help or the version, and gives null.
// Throws Failure, with the nearest valid name for a typo.
[[nodiscard]] const Command* read_arguments(const Command& top, int argc, const char* const* argv,
                                            Options& options);

}  // namespace statescope::cli
