// Tokens and breakpoints in the fleet's bucket.
#pragma once

#include "server/access/store.hpp"
#include "server/cluster/bucket.hpp"
#include "server/control/breakpoints.hpp"

namespace statescope::cluster {

// Each must come before the bucket is first read.

class SharedTokens {
 public:
  explicit SharedTokens(Bucket& bucket);

  // It keeps `owner`, which may be whatever keeps this alive.
  [[nodiscard]] std::unique_ptr<access::Store> store(std::shared_ptr<void> owner = {});

 private:
  class Store;

  Bucket& bucket_;
  std::mutex mutex_;
  std::map<std::string, std::string> values_;
};

void share_breakpoints(Bucket& bucket, control::Breakpoints& breakpoints);

}  // namespace statescope::cluster
