// Answers the shells' completion scripts, which call `statescope --complete WORD...`.
#pragma once

#include <span>
#include <string_view>

#include "clients/cli/grammar.hpp"

namespace statescope::cli {

// `words` are those after the program's name, and the last is being typed. Prints what it may become, each on
// a line with a tab and its help. The answer is no where the shell should offer files instead.
Exit complete(const Command& top, std::span<const std::string_view> words);

}  // namespace statescope::cli
