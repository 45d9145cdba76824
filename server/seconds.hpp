// A time in a sentence.
#pragma once

#include <string>

namespace statescope {

// To the microsecond, as in "1.5 s".
[[nodiscard]] inline std::string exact_seconds(double seconds) {
  std::string text = std::to_string(seconds);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text + " s";
}

}  // namespace statescope
