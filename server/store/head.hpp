// The part of a recording that is held in memory, and that a view copies.
#pragma once

#include <memory>
#include <optional>

#include "server/store/file.hpp"

namespace statescope::store {

class Follower;

struct Head {
  std::uint64_t version = 0;
  Summary summary;
  // The game is connected.
  bool live = false;
  bool pinned = false;
  std::uint64_t bytes = 0;
  std::int64_t notes = 0;
  std::shared_ptr<const model::Catalog> catalog;

  std::size_t final_blocks = 0;
  // Of the last final block, or the tail if that is higher.
  std::uint64_t top_frame = 0;
  // The records after the final blocks, and the machines that began and ended in them.
  model::Records tail;
  LifeChanges lives;
  // After the last record. Only a recording with a tail or a writer has them at hand.
  std::optional<model::Machines> states;

  // The records from `begin` on follow the last, and have passed Machines::check.
  void append(const model::Records& records, std::uint32_t begin, Follower* follower = nullptr);
  // For a tail that is not empty.
  [[nodiscard]] Entry tail_entry() const;
};

}  // namespace statescope::store
