// The protocol's Match, which search, watch and breakpoints share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/catalog.hpp"

namespace statescope::model {

// An empty field matches anything.
struct Match {
  std::string machine;
  std::string chart;
  std::vector<Kind> kinds;
  std::string from;
  std::string to;
  std::string state;
  std::string enters;
  std::string exits;
  std::string event;
  Reason reason = Reason::none;

  friend bool operator==(const Match&, const Match&) = default;
};

// Throws Malformed.
[[nodiscard]] Match read_match(std::string_view message);

// Such as "enemy/* enters Chase".
[[nodiscard]] std::string describe(const Match& match);

// The id in "#12", or none.
[[nodiscard]] MachineId machine_id_in(std::string_view pattern) noexcept;
// `pattern` is a name, "#id" or glob; empty matches all.
[[nodiscard]] bool machine_matches(std::string_view pattern, MachineId id, std::string_view name) noexcept;

// Works out once for each step whether it passes all of a Match but `machine`.
class Matcher {
 public:
  explicit Matcher(Match match) : match_(std::move(match)) {}

  // Indexed by step id, and not 0 for those that pass. Give it the same catalog, or a later one.
  [[nodiscard]] const std::vector<std::uint8_t>& steps(const Catalog& catalog);
  [[nodiscard]] const Match& match() const noexcept { return match_; }

 private:
  Match match_;
  std::vector<std::uint8_t> passes_{0};
};

}  // namespace statescope::model
