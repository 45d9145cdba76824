// What the connections of one server share.
#pragma once

#include "server/control/breakpoints.hpp"
#include "server/control/games.hpp"
#include "server/ingest/library.hpp"

namespace statescope::control {

struct Hub {
  Hub(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
      Clock::duration grace)
      : library(folder, files, grace, changes), breakpoints(folder, games, changes) {}

  Changes changes;
  ingest::Library library;
  Games games;
  Breakpoints breakpoints;
};

}  // namespace statescope::control
