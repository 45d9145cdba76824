// The compressed parts of a file: a block's records, and its changes to lives. Each `unpack`
// throws model::Malformed for damage, for an id that the catalog lacks, and for what does not fit its block.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/machines.hpp"
#include "server/store/types.hpp"

namespace statescope::store {

// A row of the table of parts. 0 is none.
using PartId = std::int64_t;
// Stands for the records of a tail that was damaged.
inline constexpr PartId lost_part = -1;

// The machines that began and ended in one block, each in order. A Life here has no end.
struct LifeChanges {
  struct Ending {
    MachineId id{};
    Position end = 0;
    Micros time{};
  };
  std::vector<Life> begun;
  std::vector<Ending> ended;
};

[[nodiscard]] std::string pack_records(const model::Records& records);
[[nodiscard]] model::Records unpack_records(std::string_view part, const Block& block,
                                            const model::Catalog& catalog);

[[nodiscard]] std::vector<StepCount> count_steps(const model::Records& records,
                                                 const model::Catalog& catalog);
[[nodiscard]] std::string pack_step_counts(std::span<const StepCount> counts);
[[nodiscard]] std::vector<StepCount> unpack_step_counts(std::string_view packed,
                                                        const model::Catalog& catalog);

[[nodiscard]] std::string pack_lives(const LifeChanges& changes);
[[nodiscard]] LifeChanges unpack_lives(std::string_view part, const Block& block,
                                       const model::Catalog& catalog);

}  // namespace statescope::store
