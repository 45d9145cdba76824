// Makes sure that no two machines of a recording have one id.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "server/store/view.hpp"

namespace statescope::ingest {

// Keeps runs of consecutive ids, so a game that counts them up costs next to nothing. Past `max_runs` it
// forgets the lowest, which keeps memory bounded for a game that scatters them.
class MachineIds {
 public:
  static constexpr std::size_t max_runs = 65'536;

  // Learns those that the recording already has.
  explicit MachineIds(const store::View& view);

  // Throws model::Malformed, and changes nothing, if one was used before or is given twice.
  void claim(std::vector<MachineId> ids);
  [[nodiscard]] std::uint64_t count() const noexcept { return count_; }

 private:
  [[nodiscard]] bool has(std::uint64_t id) const;
  void add(std::uint64_t id);

  // From the first id of a run to the one after its last.
  std::map<std::uint64_t, std::uint64_t> runs_;
  std::uint64_t count_ = 0;
};

// The machines that begin in the records from `begin` on, which have passed Machines::check.
[[nodiscard]] std::vector<MachineId> begun_in(const model::Catalog& catalog, const model::Records& records,
                                              std::uint32_t begin);
// The machines that began in the gap between two states.
[[nodiscard]] std::vector<MachineId> begun_between(const model::Machines& before,
                                                   const model::Machines& after);

}  // namespace statescope::ingest
