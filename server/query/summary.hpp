// Lets a query over a long range add up summaries of its parts, each worked out once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/query/reader.hpp"

namespace statescope::query {

// Each kind of summary has its own layout.
using Summary = std::vector<std::uint64_t>;

// A section, or a block after the last whole section.
struct Stretch {
  Window window;
  Micros first_time{};
  Micros last_time{};
  bool section = false;
  // It will not grow.
  bool final = false;
};

class Summaries {
 public:
  // For the stretches that overlap `window`.
  Summaries(const Reader& reader, Window window);

  [[nodiscard]] const std::vector<Stretch>& stretches() const noexcept { return stretches_; }

  // The states just before a position, for a replay that leaves them at a later one.
  [[nodiscard]] model::Machines& states_before(Position position);

  enum class Keep : std::uint8_t { in_memory, also_on_disk };
  // The summary of a final stretch that has this name, from memory, the cache folder or `make`.
  [[nodiscard]] std::shared_ptr<const Summary> find(const Stretch& stretch, const std::string& name,
                                                    Keep keep, const std::function<Summary()>& make) const;

 private:
  const Reader& reader_;
  std::vector<Stretch> stretches_;
  std::optional<model::Machines> states_;
};

// How many of the records before `position` have each step, indexed by step id.
[[nodiscard]] std::vector<std::uint64_t> steps_before(const Reader& reader, Position position);

}  // namespace statescope::query
