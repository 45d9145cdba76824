// How much of a disk to leave alone, for all that writes to one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>

namespace statescope::store {

struct FreeSpace {
  std::uint64_t bytes = UINT64_MAX;
  // The default for what a server keeps free: 1 GB, or a tenth of a smaller disk than 10 GB.
  std::uint64_t margin = 0;
};

[[nodiscard]] inline FreeSpace free_space(const std::filesystem::path& folder) {
  std::error_code unknown;
  const std::filesystem::space_info space = std::filesystem::space(folder, unknown);
  // Some file systems do not tell. Their writes still fail when they are full.
  if (unknown || space.capacity == 0) return {};
  return {space.available, std::min<std::uint64_t>(1'000'000'000, space.capacity / 10)};
}

}  // namespace statescope::store
