// Hears of a recording's records as they are written, which spares it reading them back.
#pragma once

#include <cstdint>
#include <memory>

#include "model/catalog.hpp"
#include "model/records.hpp"

namespace statescope::store {

class Follower {
 public:
  // On the writer's thread, each time the tail has grown. `version` is that of a view of this moment. A
  // follower that has fallen behind the tail, as after a gap, must catch up from a view.
  virtual void take(std::uint64_t version, const std::shared_ptr<const model::Catalog>& catalog,
                    const model::Records& tail) = 0;

 protected:
  ~Follower() = default;
};

}  // namespace statescope::store
