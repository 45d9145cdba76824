// Numbers and users' text, spelt for JSON, CSV and terminals so that text stays text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/pb.hpp"
#include "statescope/value.hpp"

namespace statescope::exports {

void append_integer(std::string& out, std::uint64_t number);

// To the microsecond, with no trailing zeros.
[[nodiscard]] std::string decimal_seconds(double seconds);

// With its quotes. Control characters are escaped, so it is safe in a terminal too.
[[nodiscard]] std::string json_string(std::string_view text);

// A vector is an array, no value is null, and a JSON payload is its text. NaN and the infinities are
// the strings "NaN", "Infinity" and "-Infinity".
[[nodiscard]] std::string json_value(const Value& value);

// Quoted if need be. Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string csv_field(std::string_view text);

// Shows each character that would steer a terminal as an escape such as \u001b.
[[nodiscard]] std::string harmless(std::string_view text);

// Text that was cut ends in "…".
[[nodiscard]] Value value_of(const pb::Value& message);

}  // namespace statescope::exports
