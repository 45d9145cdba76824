// Comparing, matching and repairing the names that users give. Letter case is ignored for A to Z.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/limits.hpp"

namespace statescope::model {

[[nodiscard]] bool same_name(std::string_view a, std::string_view b) noexcept;
[[nodiscard]] std::string lower_case(std::string_view name);

// Whether `name` is `path`, or its last parts: "Run" and "Move/Run" both end "Player/Move/Run".
[[nodiscard]] bool ends_path(std::string_view path, std::string_view name) noexcept;

[[nodiscard]] bool is_glob(std::string_view pattern) noexcept;
// * is any text, slashes included, and ? is one character.
[[nodiscard]] bool glob_matches(std::string_view pattern, std::string_view name) noexcept;

// Valid UTF-8 of at most `limit` bytes: a wrong byte becomes U+FFFD.
[[nodiscard]] std::string repaired(std::string_view text, std::size_t limit = max_text_bytes);

// Finds the name that a misspelt one most likely meant.
class Nearest {
 public:
  explicit Nearest(std::string_view wanted) : wanted_(lower_case(wanted)) {}

  // A path counts as near if its last part is.
  void consider(std::string_view candidate);

  // Empty if there was no candidate.
  [[nodiscard]] const std::string& best() const noexcept { return best_; }
  // `; did you mean "Chase"?`, or nothing.
  [[nodiscard]] std::string hint() const;

 private:
  std::string wanted_;
  std::string best_;
  std::size_t distance_ = ~std::size_t{0};
};

}  // namespace statescope::model
