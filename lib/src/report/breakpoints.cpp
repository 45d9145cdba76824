#include "report/breakpoints.hpp"

#include <algorithm>
#include <compare>
#include <utility>

#include "model/detail.hpp"
#include "model/names.hpp"
#include "platform/platform.hpp"
#include "report/hub.hpp"

namespace statescope::detail {
namespace {

std::partial_ordering compare(const Value& actual, const Value& wanted) {
  const auto* whole = std::get_if<std::int64_t>(&actual);
  const auto* wanted_whole = std::get_if<std::int64_t>(&wanted);
  if (whole != nullptr && wanted_whole != nullptr) return *whole <=> *wanted_whole;
  const auto a = model::as_number(actual);
  const auto b = model::as_number(wanted);
  // Most of a game's numbers are floats, and 0.1f is not the 0.1 that a client types.
  if (a && b && whole == nullptr && *a == static_cast<double>(static_cast<float>(*b)))
    return std::partial_ordering::equivalent;
  if (a && b) return *a <=> *b;
  const auto* x = std::get_if<std::string>(&actual);
  const auto* y = std::get_if<std::string>(&wanted);
  if (x != nullptr && y != nullptr) return model::lower_case(*x) <=> model::lower_case(*y);
  return actual == wanted ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

bool holds(const Breakpoint::Condition& condition, Node& node) {
  const Sample* sample = node.find_value(condition.name);
  if (sample == nullptr) return false;
  const std::partial_ordering order = compare(sample->last, condition.value);
  switch (condition.op) {
    case Breakpoint::Op::equal:
      return std::is_eq(order);
    case Breakpoint::Op::not_equal:
      return std::is_neq(order);
    case Breakpoint::Op::less:
      return std::is_lt(order);
    case Breakpoint::Op::less_or_equal:
      return std::is_lteq(order);
    case Breakpoint::Op::greater:
      return std::is_gt(order);
    case Breakpoint::Op::greater_or_equal:
      return std::is_gteq(order);
  }
  return false;
}

}  // namespace

void Breakpoints::replace(std::vector<Breakpoint> breakpoints) {
  const std::lock_guard lock(mutex_);
  std::vector<Armed> armed;
  for (Breakpoint& breakpoint : breakpoints) {
    model::Match match = breakpoint.match;
    if (match.kinds.empty()) match.kinds = {Kind::began, Kind::transition, Kind::handled, Kind::refusal};
    // A new one may have the id of one that was removed.
    const auto old = std::ranges::find(armed_, breakpoint, &Armed::breakpoint);
    armed.push_back(
        {std::move(breakpoint), model::Matcher(std::move(match)), old == armed_.end() ? 0 : old->hits});
  }
  armed_ = std::move(armed);
  if (any_.exchange(!armed_.empty()) == armed_.empty()) hub_.lanes().need_care(!armed_.empty());
}

void Breakpoints::check_each(Node& node, std::span<const StepId> steps) {
  std::vector<Breakpoint> hit;
  {
    const std::lock_guard lock(mutex_);
    for (Armed& armed : armed_) {
      const Breakpoint& breakpoint = armed.breakpoint;
      const bool matches = hub_.definitions().read([&](const model::Catalog& catalog) {
        const auto& passes = armed.matcher.steps(catalog);
        return std::ranges::any_of(steps, [&](StepId step) { return passes[raw(step)] != 0; });
      });
      if (matches && model::machine_matches(breakpoint.match.machine, node.id, node.name) &&
          (!breakpoint.condition || holds(*breakpoint.condition, node)) &&
          ++armed.hits >= breakpoint.hit_count) {
        hit.push_back(breakpoint);
      }
    }
  }
  for (const Breakpoint& breakpoint : hit) act(node, breakpoint);
}

void Breakpoints::act(Node& node, const Breakpoint& breakpoint) {
  const std::string text =
      "breakpoint " + std::to_string(breakpoint.id) + ": " + model::describe(breakpoint.match);
  node.append({.kind = Kind::breakpoint}, {.text = text});
  hub_.trace().wake();
  using enum Breakpoint::Action;
  if (breakpoint.action == trap) {
    if (!platform::trap_if_debugged()) hub_.log(text + " was hit, and no debugger is attached", false);
  } else if (breakpoint.action == pause_machine) {
    if (node.supports.pause) node.set_pause(Pause::remote);
  } else {
    hub_.hold_all(true);
    if (breakpoint.action == hook) hub_.call_pause_hook(true);
  }
}

}  // namespace statescope::detail
