// Values as people read them. Exports and JSON keep every digit.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include "model/detail.hpp"

namespace statescope::query {

// Numbers keep six digits, or all those before the point.
[[nodiscard]] inline std::string brief(Value value) {
  const auto shorten = [](double& number) {
    if (!(std::abs(number) < 1e5)) {
      number = std::round(number);
      return;
    }
    std::array<char, 32> text{};
    std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::general, 6);
    number = std::strtod(text.data(), nullptr);
  };
  if (auto* number = std::get_if<double>(&value)) shorten(*number);
  if (auto* vector = std::get_if<Vector>(&value)) {
    for (double& part : vector->parts) shorten(part);
  }
  return model::describe(value);
}

}  // namespace statescope::query
