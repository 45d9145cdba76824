// The orders in which machines are listed.
#pragma once

#include <span>
#include <vector>

#include "server/query/reader.hpp"

namespace statescope::query {

// The request's page of `slots`, which are live, in its order. Charts always rise.
[[nodiscard]] std::vector<Slot> page_of(const model::Catalog& catalog, const model::Machines& states,
                                        std::span<const Slot> slots, const pb::MachinesRequest& request,
                                        std::size_t limit);

}  // namespace statescope::query
