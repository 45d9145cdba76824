#pragma once

#include <string>
#include <string_view>

namespace statescope::access {

// 192 random bits, as text.
[[nodiscard]] std::string new_secret();

// SHA-256, in hexadecimal. A secret is too long to guess, so it needs no salt or slow hash.
[[nodiscard]] std::string hash_of(std::string_view text);

}  // namespace statescope::access
