// Looks after the data folder while the server runs: watches its disk and its totals, and deletes what
// retention lets go.
#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "server/ingest/library.hpp"
#include "server/ingest/retention.hpp"

namespace statescope::ingest {

// The ids to delete now, the longest unused first.
[[nodiscard]] std::vector<std::string> expired(std::vector<Archive::Stored> recordings,
                                               const Retention& retention);

class Keeper {
 public:
  // `remove` deletes a recording as a client's request does.
  Keeper(Library& library, Archive& archive, Retention retention,
         std::function<void(const std::string& id)> remove);

 private:
  void delete_expired();

  Library& library_;
  Archive& archive_;
  const Retention retention_;
  const std::function<void(const std::string& id)> remove_;
  // Those that could not be deleted, which are logged once.
  std::vector<std::string> stuck_;
  std::jthread thread_;
};

}  // namespace statescope::ingest
