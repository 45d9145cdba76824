// One figure of /metrics.
#pragma once

#include <cstdint>
#include <string_view>

namespace statescope {

// It is a counter if its name ends in "_total", and else a gauge.
struct Metric {
  std::string_view name;
  std::string_view help;
  std::uint64_t value = 0;
};

}  // namespace statescope
