// The pieces that sentences of evidence are made of.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/seconds.hpp"
#include "statescope/definitions.hpp"

namespace statescope::analysis {

// To the millisecond, as in "1.25 s", unless that would round it to nothing.
[[nodiscard]] inline std::string in_seconds(double seconds) {
  return exact_seconds(seconds < 0.001 ? seconds : std::round(seconds * 1000) / 1000);
}

[[nodiscard]] inline std::string in_seconds(Micros length) { return in_seconds(Duration(length).seconds()); }

// Such as "1 machine" and "3 machines".
[[nodiscard]] inline std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

[[nodiscard]] inline std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

// Such as "Idle -> Chase on See".
[[nodiscard]] inline std::string arrow(std::string_view from, std::string_view to, std::string_view event) {
  std::string text(from);
  if (!to.empty()) text.append(text.empty() ? "-> " : " -> ").append(to);
  if (!event.empty()) text.append(" on ").append(event);
  return text;
}

}  // namespace statescope::analysis
