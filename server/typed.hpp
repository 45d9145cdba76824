// Numbers and lengths of time as people type them, on a command line or in a rules file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "model/names.hpp"

namespace statescope {

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// Takes a number off the front of `text`.
template <class Number = double>
std::optional<Number> take_number(std::string_view& text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  Number number{};
  std::size_t length = 0;
  if constexpr (std::is_integral_v<Number>) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error == std::errc()) length = end - digits.data();
  } else {
    // macOS has from_chars only for integers. strtod alone would also take blanks, "0x" and "inf".
    const std::string decimal(digits.substr(0, digits.find_first_not_of("0123456789.eE+-")));
    char* end = nullptr;
    number = std::strtod(decimal.c_str(), &end);
    if (std::isfinite(number) && !decimal.starts_with('+')) length = end - decimal.c_str();
  }
  if (length == 0) return std::nullopt;
  text = trimmed(digits.substr(length));
  return number;
}

inline std::optional<double> unit_seconds(std::string_view unit) {
  const auto is = [&](auto... names) { return (model::same_name(unit, names) || ...); };
  if (is("us", "µs", "μs")) return 1e-6;
  if (is("ms")) return 1e-3;
  if (is("s", "sec", "secs", "second", "seconds")) return 1;
  if (is("m", "min", "mins", "minute", "minutes")) return 60;
  if (is("h", "hour", "hours")) return 3600;
  if (is("d", "day", "days")) return 86'400;
  return std::nullopt;
}

inline std::optional<double> seconds_with_units(std::string_view text) {
  double total = 0;
  while (!text.empty()) {
    const auto number = take_number(text);
    const std::string_view unit = text.substr(0, text.find_first_of("0123456789 "));
    const auto scale = unit_seconds(unit);
    if (!number || *number < 0 || !scale) return std::nullopt;
    total += *number * *scale;
    text = trimmed(text.substr(unit.size()));
  }
  return total;
}

// Seconds, minutes:seconds or hours:minutes:seconds.
inline std::optional<double> seconds_on_clock(std::string_view text) {
  double total = 0;
  for (int part = 0; part < 3; ++part) {
    const auto number = take_number(text);
    if (!number || std::signbit(*number) || (part > 0 && *number >= 60)) break;
    total = total * 60 + *number;
    if (text.empty()) return total;
    if (!text.starts_with(':')) break;
    text.remove_prefix(1);
  }
  return std::nullopt;
}

// 90, 1.5s, 250ms, 2m30s, 1:30 or 1:02:03.5.
inline std::optional<double> read_seconds(std::string_view text) {
  const std::string_view time = trimmed(text);
  const auto seconds = seconds_on_clock(time);
  return seconds || time.empty() ? seconds : seconds_with_units(time);
}

}  // namespace statescope
