// Arguments as people type them. Each function throws Failure, with the fix, for one that it cannot read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/pb.hpp"

namespace statescope::cli {

// 90, 1.5s, 250ms, 2m30s, 1:30 or 1:02:03.5.
[[nodiscard]] double parse_seconds(std::string_view text);

// The same, or 30d, but never without a unit that leaves no doubt: recordings are deleted by it.
[[nodiscard]] double parse_age(std::string_view text);
// 500MB, 20GB or 1.5GiB.
[[nodiscard]] std::uint64_t parse_size(std::string_view text);

// A whole number from `least` to `most`.
[[nodiscard]] std::uint64_t parse_count(std::string_view text, std::uint64_t least = 0,
                                        std::uint64_t most = UINT64_MAX);

// A plain word in any letter case, with spaces, "-" or "_" between its parts.
[[nodiscard]] pb::Kind parse_kind(std::string_view text);
[[nodiscard]] pb::Reason parse_reason(std::string_view text);
[[nodiscard]] pb::Breakpoint::Action parse_action(std::string_view text);
[[nodiscard]] std::string_view word(pb::Breakpoint::Action action);

// Such as "health < 20" or "mood == angry".
[[nodiscard]] pb::Breakpoint::Condition parse_condition(std::string_view text);
[[nodiscard]] std::string describe(const pb::Breakpoint::Condition& condition);

// The JSON for what was typed as a new value: text needs no quotes, a vector no brackets, and a timer's
// length may have a unit. `definition` is null if the chart has no such value.
[[nodiscard]] std::string setting_json(std::string_view typed, const pb::ValueDef* definition);

}  // namespace statescope::cli
