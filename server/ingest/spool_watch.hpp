// Collects the spools that games on this computer left for this server when they died.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "server/changes.hpp"
#include "server/ingest/archive.hpp"

namespace statescope::ingest {

class SpoolWatch {
 public:
  // Looks into `folder` every second, if there is one, for games that reported to this address and port.
  SpoolWatch(Archive& archive, std::filesystem::path folder, const std::string& address, std::uint16_t port);

  // Returns when all that are there now have been tried.
  void collect();

 private:
  Archive& archive_;
  const std::filesystem::path folder_;
  std::set<std::string> destinations_;

  std::mutex mutex_;
  // Those that could not be taken, as with a full disk.
  std::map<std::filesystem::path, Clock::time_point> retry_at_;
  std::jthread thread_;
};

}  // namespace statescope::ingest
