// How much of its disk a server may use.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace statescope::ingest {

// By default nothing is deleted.
struct Retention {
  // Since a recording was last written or uploaded.
  std::optional<std::chrono::duration<double>> max_age;
  // Of all recordings together.
  std::optional<std::uint64_t> max_bytes;
  // Recording stops below this much free space. It deletes nothing.
  std::optional<std::uint64_t> keep_free;
};

}  // namespace statescope::ingest
