#pragma once

#include <cstddef>

namespace statescope::test {

// How often this thread has called operator new.
[[nodiscard]] std::size_t allocations();

}  // namespace statescope::test
