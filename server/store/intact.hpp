// What a file's contents must be, beyond readable: anyone may have written it. Each function throws
// model::Malformed.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/catalog.hpp"
#include "model/records.hpp"

namespace statescope::v1 {
class Hello;
}

namespace statescope::store {

// Times, positions and machine ids are below this, so they stay exact in a JavaScript number, and their sums
// cannot overflow.
inline constexpr std::uint64_t exact_limit = std::uint64_t{1} << 53U;
// Twice what a full tail and the largest batch come to.
inline constexpr std::uint32_t max_block_records = 1U << 20U;
inline constexpr std::size_t max_catalog_bytes = std::size_t{256} << 20U;

void expect_intact(bool holds);
void expect_time(Micros time);
// Valid UTF-8 of at most 1,024 bytes.
void expect_text(std::string_view text);
// A Value message.
void expect_value(std::string_view value);
void expect_details(const model::Catalog& catalog, const model::Records& records);
// All that a list of recordings shows of it.
void expect_labels(const v1::Hello& hello, int max_tags);

}  // namespace statescope::store
