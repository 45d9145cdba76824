// Hears of a recording's records as they are written, which spares it reading them back.
#pragma once

#include <cstdint>

#include "server/store/head.hpp"

namespace statescope::store {

class Follower {
 public:
  // On the writer's thread, each time the tail has grown. `version` is that of a view of this moment. A
  // follower that has fallen behind the tail, as after a gap, must catch up from a view. It must not throw.
  virtual void take(std::uint64_t version, const Head& head) = 0;

 protected:
  ~Follower() = default;
};

}  // namespace statescope::store
