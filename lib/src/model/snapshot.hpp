// Machines to and from the protocol's Snapshot message.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/machines.hpp"

namespace statescope::model {

// As many messages as it takes for each to stay within the protocol's limit.
[[nodiscard]] std::vector<std::string> encode_snapshot(const Machines& machines);

// Puts the messages of a snapshot together.
class SnapshotReader {
 public:
  // True when `machines()` is whole. Throws Malformed, and forgets the parts so far, for a part out of
  // order or an id that the catalog lacks.
  bool take(const Catalog& catalog, std::string_view message);

  [[nodiscard]] Machines& machines() noexcept { return machines_; }

 private:
  Machines machines_;
  std::uint32_t next_ = 0;
};

}  // namespace statescope::model
