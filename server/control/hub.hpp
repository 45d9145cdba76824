// What the connections of one server share.
#pragma once

#include "server/control/breakpoints.hpp"
#include "server/control/games.hpp"
#include "server/ingest/library.hpp"

namespace statescope::control {

// Since the server started.
struct Counters {
  std::atomic<std::uint64_t> connections = 0;
  std::atomic<std::uint64_t> messages = 0;
  std::atomic<std::uint64_t> batches = 0;
  std::atomic<std::uint64_t> bytes = 0;
  std::atomic<std::uint64_t> records = 0;
  std::atomic<std::uint64_t> dropped = 0;
  std::atomic<std::uint64_t> acknowledgements = 0;
  std::atomic<std::uint64_t> commands = 0;
  std::atomic<std::uint64_t> calls = 0;
  std::atomic<std::uint64_t> failed_calls = 0;
};

struct Hub {
  Hub(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
      Clock::duration grace, std::optional<std::uint64_t> keep_free = {})
      : library(folder, files, grace, changes, keep_free), breakpoints(folder, games, changes) {}

  Changes changes;
  ingest::Library library;
  // All that clients see: the library, unless the server is one of a fleet.
  ingest::Archive* archive = &library;
  Games games;
  Breakpoints breakpoints;
  Counters counters;
};

}  // namespace statescope::control
