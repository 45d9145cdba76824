// What the connections of one server share.
#pragma once

#include "server/control/breakpoints.hpp"
#include "server/control/games.hpp"
#include "server/ingest/library.hpp"

namespace statescope::control {

struct Hub {
  Hub(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
      Clock::duration grace, std::optional<std::uint64_t> keep_free = {})
      : library(folder, files, grace, changes, keep_free), breakpoints(folder, games, changes) {}

  Changes changes;
  ingest::Library library;
  Games games;
  Breakpoints breakpoints;
};

}  // namespace statescope::control
