#include "model/matcher.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "model/names.hpp"
#include "model/wire.hpp"
#include "model/words.hpp"

namespace statescope::model {
namespace {

// The states that a Match names, in one chart.
struct Named {
  std::vector<StateId> from, to, state, enters, exits;
};

bool passes(const Match& match, const ChartDef& chart, const Named& named, const Step& step) {
  const auto in = [&](StateId leaf, const std::vector<StateId>& states) {
    return std::ranges::any_of(states, [&](StateId state) { return chart.within(leaf, state); });
  };
  const bool changes = step.kind == Kind::began || step.kind == Kind::transition || step.kind == Kind::rewind;
  const auto crosses = [&](StateId leaf, const std::vector<StateId>& states) {
    return changes && std::ranges::any_of(states, [&](StateId state) {
             return chart.within(leaf, state) && !chart.within(*step.kept, state);
           });
  };
  return (match.kinds.empty() || std::ranges::find(match.kinds, step.kind) != match.kinds.end()) &&
         (match.reason == Reason::none || match.reason == step.reason) &&
         (match.chart.empty() || same_name(match.chart, chart.name)) &&
         (match.event.empty() || same_name(match.event, chart.event(step.event))) &&
         (match.from.empty() || in(step.from, named.from)) && (match.to.empty() || in(step.to, named.to)) &&
         (match.state.empty() || in(step.from, named.state) || in(step.to, named.state)) &&
         (match.enters.empty() || crosses(step.to, named.enters)) &&
         (match.exits.empty() || crosses(step.from, named.exits));
}

}  // namespace

Match read_match(std::string_view message) {
  Match match;
  const auto read_kinds = [&](wire::Field& field) {
    field.each_number([&](std::uint64_t kind) { match.kinds.push_back(static_cast<Kind>(kind)); });
  };
  wire::read_fields(message, match.machine, match.chart, read_kinds, match.from, match.to, match.state,
                    match.enters, match.exits, match.event, match.reason);
  return match;
}

std::string describe(const Match& match) {
  std::string text = match.machine.empty() ? "any machine" : match.machine;
  const auto add = [&](std::string_view label, std::string_view name) {
    if (!name.empty()) text.append(label).append(name);
  };
  add(" of chart ", match.chart);
  for (const Kind& kind : match.kinds) add(&kind == match.kinds.data() ? " " : " or ", word(kind));
  add(" enters ", match.enters);
  add(" exits ", match.exits);
  add(" in ", match.state);
  add(" from ", match.from);
  add(" to ", match.to);
  add(" on ", match.event);
  add(" with reason ", word(match.reason));
  return text;
}

MachineId machine_id_in(std::string_view pattern) noexcept {
  if (!pattern.starts_with('#')) return {};
  std::uint64_t id = 0;
  const char* const end = pattern.data() + pattern.size();
  return MachineId{std::from_chars(pattern.data() + 1, end, id).ptr == end ? id : 0};
}

bool machine_matches(std::string_view pattern, MachineId id, std::string_view name) noexcept {
  if (const MachineId wanted = machine_id_in(pattern); raw(wanted) != 0) return id == wanted;
  return pattern.empty() || glob_matches(pattern, name);
}

const std::vector<std::uint8_t>& Matcher::steps(const Catalog& catalog) {
  std::map<ChartId, Named> named;
  while (passes_.size() <= catalog.step_count()) {
    const Step& step = catalog.step(StepId(passes_.size()));
    const ChartDef& chart = catalog.chart(step.chart);
    const auto [entry, fresh] = named.try_emplace(step.chart);
    if (fresh) {
      entry->second = {chart.find_states(match_.from), chart.find_states(match_.to),
                       chart.find_states(match_.state), chart.find_states(match_.enters),
                       chart.find_states(match_.exits)};
    }
    passes_.push_back(passes(match_, chart, entry->second, step) ? 1 : 0);
  }
  return passes_;
}

}  // namespace statescope::model
