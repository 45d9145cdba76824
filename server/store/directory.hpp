// Checks that the rows of a file's directory fit together, so that readers may rely on them.
#pragma once

#include "server/store/file.hpp"

namespace statescope::store {

struct Directory {
  std::size_t blocks = 0;
  // All zero if there is no block.
  Entry last;
};

// Throws model::Malformed.
[[nodiscard]] Directory read_directory(File& file);

}  // namespace statescope::store
