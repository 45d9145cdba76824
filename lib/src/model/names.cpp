#include "model/names.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace statescope::model {
namespace {

constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool continues(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

// The length of the well-formed UTF-8 character that starts `text`, or 0.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  if (text.size() < length || !std::all_of(text.begin() + 1, text.begin() + length, continues)) return 0;
  const auto next = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && next < 0xA0) || (lead == 0xF0 && next < 0x90);
  const bool no_character = (lead == 0xED && next >= 0xA0) || (lead == 0xF4 && next >= 0x90);
  return overlong || no_character ? 0 : length;
}

std::size_t edit_distance(std::string_view lowered, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : lowered) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (c == lower(other[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replace, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) noexcept {
  return a == b || std::ranges::equal(a, b, {}, lower, lower);
}

std::string lower_case(std::string_view name) {
  std::string lowered(name);
  std::ranges::transform(lowered, lowered.begin(), lower);
  return lowered;
}

bool ends_path(std::string_view path, std::string_view name) noexcept {
  if (name.size() > path.size()) return false;
  const std::size_t start = path.size() - name.size();
  return (start == 0 || path[start - 1] == '/') && same_name(path.substr(start), name);
}

bool is_glob(std::string_view pattern) noexcept {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

bool glob_matches(std::string_view pattern, std::string_view name) noexcept {
  std::size_t p = 0;
  std::size_t n = 0;
  // Where to try again if the text after the last * stops matching.
  std::size_t after_star = 0;
  std::size_t retry = 0;
  while (n < name.size()) {
    const bool more = p < pattern.size();
    if (more && pattern[p] == '*') {
      after_star = ++p;
      retry = n;
    } else if (more && pattern[p] == '?') {
      ++p;
      n += std::max<std::size_t>(character_length(name.substr(n)), 1);
    } else if (more && lower(pattern[p]) == lower(name[n])) {
      ++p;
      ++n;
    } else if (after_star != 0) {
      p = after_star;
      n = retry += std::max<std::size_t>(character_length(name.substr(retry)), 1);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::string repaired(std::string_view text, std::size_t limit) {
  std::string valid;
  valid.reserve(std::min(text.size(), limit));
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    const std::string_view character = length == 0 ? "\xEF\xBF\xBD" : text.substr(0, length);
    if (valid.size() + character.size() > limit) break;
    valid += character;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

void Nearest::consider(std::string_view candidate) {
  // Longer names differ early enough, and the distance costs the product of the lengths.
  constexpr std::size_t compared = 128;
  const std::string_view wanted = std::string_view(wanted_).substr(0, compared);
  std::size_t distance = edit_distance(wanted, candidate.substr(0, compared));
  if (const std::size_t slash = candidate.rfind('/'); slash != std::string_view::npos) {
    distance = std::min(distance, edit_distance(wanted, candidate.substr(slash + 1, compared)));
  }
  // So is one whose start was typed, though less than one that is whole.
  constexpr std::size_t telling = 4;
  if (wanted.size() >= telling)
    distance = std::min(distance, edit_distance(wanted, candidate.substr(0, wanted.size())) + 2);
  if (distance < distance_) {
    distance_ = distance;
    best_ = candidate;
  }
}

std::string Nearest::hint() const { return best_.empty() ? "" : "; did you mean \"" + best_ + "\"?"; }

}  // namespace statescope::model
