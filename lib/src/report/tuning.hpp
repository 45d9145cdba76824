// The `set` command: checks a client's value against its definition, and stores it.
#pragma once

#include "report/node.hpp"

namespace statescope::detail {

// Sets one of the machine's values, or the length of one of its chart's timers.
[[nodiscard]] Outcome set_value(Node& node, const Command& command);

}  // namespace statescope::detail
