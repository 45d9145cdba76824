#include "clients/cli/parse.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "clients/cli/failure.hpp"
#include "model/detail.hpp"
#include "model/names.hpp"
#include "server/export/row_format.hpp"
#include "server/export/text.hpp"
#include "server/typed.hpp"

namespace statescope::cli {
namespace {

using Condition = pb::Breakpoint::Condition;

// Indexed by Condition::Op.
constexpr std::array<std::string_view, 6> operators{"==", "!=", "<", "<=", ">", ">="};
constexpr std::array<std::string_view, 4> actions{"pause", "pause all", "hook", "trap"};

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  const auto number = take_number<Number>(text);
  return text.empty() ? number : std::nullopt;
}

template <class Enum, class Word>
Enum parse_word(std::string_view what, std::string_view typed, int count, Word word_of) {
  std::string wanted(trimmed(typed));
  std::ranges::replace_if(wanted, [](char c) { return c == '-' || c == '_'; }, ' ');
  model::Nearest nearest(wanted);
  for (int number = 0; number < count; ++number) {
    const std::string_view word = word_of(static_cast<Enum>(number));
    if (word.empty()) continue;
    if (model::same_name(word, wanted)) return static_cast<Enum>(number);
    nearest.consider(word);
  }
  throw Failure("no " + std::string(what) + ' ' + in_quotes(typed) + nearest.hint());
}

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

pb::Value parse_scalar(std::string_view text) {
  pb::Value value;
  if (const auto whole = whole_text_as<std::int64_t>(text)) {
    value.set_integer(*whole);
  } else if (const auto number = whole_text_as<double>(text)) {
    value.set_number(*number);
  } else if (model::same_name(text, "true") || model::same_name(text, "false")) {
    value.set_boolean(model::same_name(text, "true"));
  } else {
    value.set_text(std::string(unquoted(text)));
  }
  return value;
}

// "1,2", "1 2", "(1, 2)" or "[1, 2]".
std::optional<Vector> parse_vector(std::string_view text) {
  if (text.size() >= 2 && (text.starts_with('(') || text.starts_with('['))) {
    text = trimmed(text.substr(1, text.size() - 2));
  }
  Vector vector;
  while (!text.empty()) {
    const auto part = take_number(text);
    if (!part || vector.size == vector.parts.size()) return std::nullopt;
    vector.parts[vector.size++] = *part;
    if (text.starts_with(',')) text = trimmed(text.substr(1));
  }
  return vector;
}

}  // namespace

double parse_seconds(std::string_view text) {
  // Recorded times are whole microseconds that a double holds exactly.
  constexpr double longest = 9e9;
  const auto seconds = read_seconds(text);
  if (!seconds || *seconds > longest) {
    throw Failure(in_quotes(text) + " is not a time; write it like 90, 1.5s, 250ms or 1:30");
  }
  return *seconds;
}

double parse_age(std::string_view text) {
  const std::string age = model::lower_case(trimmed(text));
  const auto seconds = seconds_with_units(age);
  // An "m" may have been meant as months.
  if (seconds && *seconds > 0 && !age.ends_with('m')) return *seconds;
  throw Failure(in_quotes(text) + " is not an age; write one such as 30d, 12h or 90min");
}

std::uint64_t parse_size(std::string_view text) {
  std::string_view unit = trimmed(text);
  const auto number = take_number(unit);
  double decimal = 1;
  double binary = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    decimal *= 1000;
    binary *= 1024;
    const bool is_binary = model::same_name(unit, prefix + "ib");
    if (!number || !(is_binary || model::same_name(unit, prefix + "b") || model::same_name(unit, prefix)))
      continue;
    const double bytes = *number * (is_binary ? binary : decimal);
    if (bytes >= 1 && bytes < 1e18) return static_cast<std::uint64_t>(bytes);
  }
  throw Failure(in_quotes(text) + " is not a size; write one such as 500MB or 20GB");
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const auto count = whole_text_as<std::uint64_t>(trimmed(text));
  if (count && *count >= least && *count <= most) return *count;
  throw Failure(in_quotes(text) + " is not a whole number from " + std::to_string(least) +
                (most < UINT32_MAX ? " to " + std::to_string(most) : " up"));
}

pb::Kind parse_kind(std::string_view text) {
  return parse_word<pb::Kind>("kind", text, pb::Kind_ARRAYSIZE,
                              [](pb::Kind kind) { return exports::word(kind); });
}

pb::Reason parse_reason(std::string_view text) {
  return parse_word<pb::Reason>("reason", text, pb::Reason_ARRAYSIZE,
                                [](pb::Reason reason) { return exports::word(reason); });
}

pb::Breakpoint::Action parse_action(std::string_view text) {
  return parse_word<pb::Breakpoint::Action>("action", text, actions.size(), word);
}

std::string_view word(pb::Breakpoint::Action action) {
  return static_cast<std::size_t>(action) < actions.size() ? actions[action] : "";
}

Condition parse_condition(std::string_view text) {
  const std::size_t start = std::min(text.find_first_of("<>=!"), text.size());
  const std::size_t end = std::min(text.find_first_not_of("<>=!", start), text.size());
  const std::string_view sign = text.substr(start, end - start);
  const std::size_t op = std::ranges::find(operators, sign == "=" ? "==" : sign) - operators.begin();
  const std::string_view name = trimmed(text.substr(0, start));
  const std::string_view value = trimmed(text.substr(end));
  if (op == operators.size() || name.empty() || value.empty()) {
    throw Failure(in_quotes(text) +
                  " is not a condition; write it like 'health < 20', with == != < <= > or >=");
  }
  Condition condition;
  condition.set_name(std::string(name));
  condition.set_op(static_cast<Condition::Op>(op));
  *condition.mutable_value() = parse_scalar(value);
  return condition;
}

std::string describe(const Condition& condition) {
  if (condition.name().empty() || !Condition::Op_IsValid(condition.op())) return "";
  return condition.name() + ' ' + std::string(operators[condition.op()]) + ' ' +
         model::describe(exports::value_of(condition.value()));
}

std::string setting_json(std::string_view typed, const pb::ValueDef* definition) {
  const pb::ValueType type = definition != nullptr ? definition->type() : pb::VALUE_TYPE_NUMBER;
  if (definition != nullptr && definition->edge() != 0) return exports::json_value(parse_seconds(typed));
  if (type == pb::VALUE_TYPE_TEXT || type == pb::VALUE_TYPE_ENUM)
    return exports::json_string(unquoted(typed));
  if (type == pb::VALUE_TYPE_VECTOR) {
    if (const auto vector = parse_vector(trimmed(typed))) return exports::json_value(*vector);
  }
  return exports::json_value(exports::value_of(parse_scalar(trimmed(typed))));
}

}  // namespace statescope::cli
