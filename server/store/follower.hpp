// Watches a recording's writer apply its records, which spares it reading them back and applying them again.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>

#include "server/store/head.hpp"

namespace statescope::store {

class Follower {
 public:
  using Before = std::function<void(std::uint32_t index, Micros now)>;

  // The writer holds this while it adds records.
  std::mutex door;

  // On the writer's thread. Applies the records from `begin` on to the head's states in the writer's stead,
  // with `before` as in Machines::Witness. False if it leaves that to the writer, as when it has fallen
  // behind and must catch up from a view. If it throws, the writer is of no use.
  virtual bool apply(Head& head, const model::Records& records, std::uint32_t begin,
                     const Before& before) = 0;

 protected:
  ~Follower() = default;
};

}  // namespace statescope::store
