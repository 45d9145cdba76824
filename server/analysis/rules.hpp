// A rules file, read. Its names are checked later, against each recording.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/matcher.hpp"
#include "server/error.hpp"

namespace statescope::analysis {

// A Match, and the line of each of its keys.
struct Pattern {
  model::Match match;
  std::map<std::string, std::uint32_t> lines;
};

struct Rule {
  enum class Form : std::uint8_t { never, at_most, leads_to, never_together, no_findings };

  std::string name;
  std::uint32_t line = 0;
  Form form = Form::never;
  // never: what must not happen. at_most: the state. leads_to: `when`, then `then`. never_together: each
  // state. no_findings: whose.
  std::vector<Pattern> patterns;
  // For at_most and leads_to.
  Micros limit{};
  // For leads_to: `then` names no machines of its own.
  bool same_machine = true;
  // For no_findings; empty for all.
  std::vector<std::string> kinds;
};

// There is at least one. Throws Error for the first mistake, with its line.
[[nodiscard]] std::vector<Rule> read_rules(std::string_view text);

[[nodiscard]] inline Error mistake(std::uint32_t line, const std::string& what) {
  return Error::invalid("line " + std::to_string(line) + " of the rules: " + what);
}

}  // namespace statescope::analysis
