// The part of Machines::check that needs no states.
#pragma once

#include "model/catalog.hpp"
#include "model/records.hpp"

namespace statescope::model {

// Whether a Value message is within the limit. Throws Malformed if it cannot be read.
[[nodiscard]] bool value_fits(std::string_view message);

// Throws Malformed if a detail of the records from `begin` on is too long, or has an id that the catalog
// lacks. Their steps must be the catalog's.
void check_details(const Catalog& catalog, const Records& records, std::uint32_t begin);

}  // namespace statescope::model
