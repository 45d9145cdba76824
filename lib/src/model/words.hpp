// The plain words for kinds, causes and reasons, as the CLI, exports and messages print them.
#pragma once

#include <string_view>

#include "statescope/types.hpp"

namespace statescope::model {

// Such as "transition", "timer" and "already there". Empty for `none` and for an unknown number.
[[nodiscard]] std::string_view word(Kind kind) noexcept;
[[nodiscard]] std::string_view word(Cause cause) noexcept;
[[nodiscard]] std::string_view word(Reason reason) noexcept;
[[nodiscard]] std::string_view word(Verb verb) noexcept;
[[nodiscard]] std::string_view word(ValueType type) noexcept;

}  // namespace statescope::model
