#include "server/analysis/rules.hpp"

#include <toml++/toml.h>

#include <cmath>

#include "model/names.hpp"
#include "model/words.hpp"
#include "server/analysis/finding.hpp"
#include "server/analysis/wording.hpp"
#include "server/typed.hpp"

namespace statescope::analysis {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t most_bytes = std::size_t{64} * 1024;
// The parser recurses for each part of a dotted key.
constexpr std::ptrdiff_t most_dots = 4'000;
constexpr std::size_t most_together = 6;

std::uint32_t line_of(const toml::node& node) { return node.source().begin.line; }

// The place of a word among those that are allowed, whatever its letter case and separators.
std::size_t one_of(std::string_view typed, const Words& words, const std::string& what, std::uint32_t line) {
  const auto plain = [](std::string_view word) {
    std::string text = model::lower_case(trimmed(word));
    std::erase_if(text, [](char c) { return c == '-' || c == '_' || c == ' '; });
    return text;
  };
  model::Nearest nearest(typed);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].empty()) continue;
    if (plain(words[i]) == plain(typed)) return i;
    nearest.consider(words[i]);
  }
  throw mistake(line, in_quotes(typed) + " is not " + what + nearest.hint());
}

template <class Enum>
Enum word_in(std::string_view typed, Enum last, const std::string& what, std::uint32_t line) {
  Words words;
  for (int number = 0; number <= raw(last); ++number) words.push_back(model::word(static_cast<Enum>(number)));
  return static_cast<Enum>(one_of(typed, words, what, line));
}

// A table whose keys are all among those that are allowed.
class Fields {
 public:
  Fields(const toml::node& node, const Words& keys, const std::string& what, const char* example) {
    if (!node.is_table()) throw mistake(line_of(node), what + " must be a table, as in: " + example);
    for (const auto& [key, value] : *node.as_table()) {
      const std::string_view known = keys[one_of(key.str(), keys, "a key of " + what, line_of(value))];
      if (!nodes_.emplace(known, &value).second)
        throw mistake(line_of(value), std::string(known) + " is given twice");
    }
  }

  [[nodiscard]] const toml::node* find(std::string_view key) const {
    const auto found = nodes_.find(key);
    return found == nodes_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::string_view, const toml::node*> nodes_;
};

std::string text_in(const toml::node& node, std::string_view key) {
  const std::string_view text = node.is_string() ? trimmed(node.as_string()->get()) : "";
  if (text.empty()) throw mistake(line_of(node), std::string(key) + " must be a name in quotes");
  return std::string(text);
}

Micros length_in(const toml::node& node, std::string_view key) {
  const std::optional<double> seconds =
      node.is_string() ? read_seconds(node.as_string()->get()) : node.value<double>();
  if (node.is_boolean() || !seconds || !std::isfinite(*seconds) || *seconds < 0) {
    throw mistake(line_of(node),
                  std::string(key) + R"( must be a length of time, such as 1.5, "250ms" or "2m")");
  }
  return std::chrono::round<Micros>(Duration(*seconds));
}

// Adds the names that a table gives to those of its rule.
Pattern with_names(Pattern pattern, const Fields& fields) {
  using model::Match;
  for (const auto& [key, field] : {std::pair{"machine", &Match::machine},
                                   {"chart", &Match::chart},
                                   {"from", &Match::from},
                                   {"to", &Match::to},
                                   {"state", &Match::state},
                                   {"enters", &Match::enters},
                                   {"exits", &Match::exits},
                                   {"event", &Match::event}}) {
    if (const toml::node* node = fields.find(key)) {
      pattern.match.*field = text_in(*node, key);
      pattern.lines[key] = line_of(*node);
    }
  }
  return pattern;
}

Pattern records_in(const toml::node& node, const std::string& key, const Pattern& whose) {
  const Fields fields(
      node, {"machine", "chart", "kind", "from", "to", "state", "enters", "exits", "event", "reason"}, key,
      R"({ from = "Dead", to = "Attack" })");
  if (node.as_table()->empty())
    throw mistake(line_of(node), key + R"( needs a key, as in: { enters = "Dead" })");
  Pattern pattern = with_names(whose, fields);
  model::Match& match = pattern.match;
  if (const toml::node* reason = fields.find("reason")) {
    match.reason = word_in(text_in(*reason, "reason"), Reason::not_paused, "a reason", line_of(*reason));
  }
  if (const toml::node* kind = fields.find("kind")) {
    match.kinds = {word_in(text_in(*kind, "kind"), Kind::resumed, "a kind of record", line_of(*kind))};
  } else if (match.reason != Reason::none) {
    match.kinds = {Kind::refusal};
  } else {
    match.kinds = {Kind::began, Kind::transition};
    if (!match.event.empty()) match.kinds.push_back(Kind::handled);
  }
  return pattern;
}

void read_together(const toml::node& node, const Pattern& whose, Rule& rule) {
  const char* const example =
      R"([{ machine = "north", state = "Green" }, { machine = "east", state = "Green" }])";
  if (!node.is_array() || node.as_array()->size() < 2 || node.as_array()->size() > most_together) {
    throw mistake(line_of(node), std::string("never_together must list 2 to 6 states, as in: ") + example);
  }
  for (const toml::node& term : *node.as_array()) {
    rule.patterns.push_back(with_names(
        whose, Fields(term, {"machine", "chart", "state"}, "an entry of never_together", example)));
    if (rule.patterns.back().match.state.empty())
      throw mistake(line_of(term), "each entry of never_together needs a state");
  }
}

void read_kinds(const toml::node& node, Rule& rule) {
  if (node.is_boolean() && node.as_boolean()->get()) return;
  const Words kinds(finding_kinds.begin(), finding_kinds.end());
  const auto add = [&](const toml::node& kind) {
    rule.kinds.emplace_back(
        kinds[one_of(text_in(kind, "a kind"), kinds, "a kind of finding", line_of(kind))]);
  };
  if (!node.is_array() || node.as_array()->empty()) {
    throw mistake(line_of(node), R"(no_findings must be true, or a list such as ["stuck", "flapping"])");
  }
  for (const toml::node& kind : *node.as_array()) add(kind);
}

// The keys of each form, in the order of Rule::Form.
const std::array<Words, 5>& form_keys() {
  static const std::array<Words, 5> keys{
      {{"never"}, {"at_most", "state"}, {"when", "then", "within"}, {"never_together"}, {"no_findings"}}};
  return keys;
}

Rule::Form form_of(const Fields& fields, std::uint32_t line) {
  std::optional<std::size_t> found;
  std::string first_key;
  for (std::size_t form = 0; form < form_keys().size(); ++form) {
    for (const std::string_view key : form_keys()[form]) {
      const toml::node* node = fields.find(key);
      if (node == nullptr || found == form) continue;
      if (found) {
        throw mistake(line_of(*node), std::string(key) + " and " + first_key +
                                          " cannot share a rule; give each its own [[rule]]");
      }
      found = form;
      first_key = key;
    }
  }
  if (!found) throw mistake(line, "a rule needs one of never, at_most, when, never_together and no_findings");
  for (const std::string_view key : form_keys()[*found]) {
    if (fields.find(key) == nullptr)
      throw mistake(line, "a rule with " + first_key + " also needs " + std::string(key));
  }
  return static_cast<Rule::Form>(*found);
}

std::string said(model::Match match, std::string_view who = {}) {
  if (match.kinds.size() > 1) match.kinds.clear();
  if (!who.empty()) match.machine = who;
  return model::describe(match);
}

Rule read_rule(const toml::node& node) {
  Words keys{"name", "chart", "machine"};
  for (const Words& own : form_keys()) keys.insert(keys.end(), own.begin(), own.end());
  const Fields fields(node, keys, "a rule", "[[rule]]");
  Rule rule{.line = line_of(node), .form = form_of(fields, line_of(node))};
  const Pattern whose = with_names({}, fields);
  switch (rule.form) {
    case Rule::Form::never:
      rule.patterns = {records_in(*fields.find("never"), "never", whose)};
      rule.name = "never " + said(rule.patterns[0].match);
      break;
    case Rule::Form::at_most:
      rule.patterns = {whose};
      rule.limit = length_in(*fields.find("at_most"), "at_most");
      rule.name = said(whose.match) + " for at most " + in_seconds(rule.limit);
      break;
    case Rule::Form::leads_to:
      rule.patterns = {records_in(*fields.find("when"), "when", whose),
                       records_in(*fields.find("then"), "then", {})};
      rule.same_machine = rule.patterns[1].match.machine.empty() && rule.patterns[1].match.chart.empty();
      rule.limit = length_in(*fields.find("within"), "within");
      rule.name = "when " + said(rule.patterns[0].match) + ", then " +
                  said(rule.patterns[1].match, rule.same_machine ? "it" : "") + " within " +
                  in_seconds(rule.limit);
      if (rule.same_machine) rule.patterns[1].match.chart = rule.patterns[0].match.chart;
      break;
    case Rule::Form::never_together:
      read_together(*fields.find("never_together"), whose, rule);
      for (const Pattern& term : rule.patterns)
        rule.name += (rule.name.empty() ? "never " : " with ") + said(term.match);
      break;
    case Rule::Form::no_findings:
      rule.patterns = {whose};
      read_kinds(*fields.find("no_findings"), rule);
      rule.name = "no findings";
      break;
  }
  if (const toml::node* name = fields.find("name")) rule.name = text_in(*name, "name");
  return rule;
}

}  // namespace

std::vector<Rule> read_rules(std::string_view text) {
  if (text.size() > most_bytes || std::ranges::count(text, '.') > most_dots) {
    throw Error(pb::Error::CODE_TOO_LARGE,
                "the rules are over 64 KiB or 4,000 dots; split them into several files");
  }
  if (text.find('\0') != std::string_view::npos)
    throw Error::invalid("the rules are not UTF-8; save the file as UTF-8");
  toml::table file;
  try {
    file = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw mistake(error.source().begin.line, "not valid TOML (" + model::repaired(error.description()) + ")");
  }
  std::vector<Rule> rules;
  for (const auto& [key, value] : file) {
    if (!model::same_name(key.str(), "rule")) {
      throw mistake(line_of(value),
                    in_quotes(key.str()) + " is outside any rule; start each rule with [[rule]]");
    }
    if (!value.is_array()) {
      rules.push_back(read_rule(value));
      continue;
    }
    for (const toml::node& rule : *value.as_array()) rules.push_back(read_rule(rule));
  }
  if (rules.empty()) throw Error::invalid("the rules file has no rule; start each with [[rule]]");
  std::ranges::stable_sort(rules, {}, &Rule::line);
  return rules;
}

}  // namespace statescope::analysis
