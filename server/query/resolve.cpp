#include "server/query/resolve.hpp"

#include <algorithm>

#include "model/names.hpp"
#include "server/error.hpp"
#include "server/store/view.hpp"

namespace statescope::query {
namespace {

std::string in_quotes(std::string_view name) { return '"' + model::repaired(name) + '"'; }

[[noreturn]] void no_such_machine(const store::View& view, std::string_view pattern,
                                  const std::stop_token& stop) {
  model::Nearest nearest(pattern);
  bool begins_later = false;
  view.each_life([&](const store::Life& life) {
    if (stop.stop_requested()) throw Cancelled();
    nearest.consider(life.name);
    begins_later = model::machine_matches(pattern, life.id, life.name);
    return !begins_later;
  });
  if (begins_later)
    throw Error::not_found("machine " + in_quotes(pattern) +
                           " has not begun by then, or that time lies in a gap; ask later");
  throw Error::not_found("no machine " + in_quotes(pattern) +
                         (nearest.best().empty() ? "; the recording has none" : nearest.hint()));
}

// For a name that none of the charts has.
template <class Names>
[[noreturn]] void no_such(const char* what, std::string_view name, const model::Catalog& catalog,
                          std::span<const ChartId> charts, Names names) {
  model::Nearest nearest(name);
  for (const ChartId chart : charts) {
    for (const std::string& known : catalog.chart(chart).*names) nearest.consider(known);
  }
  const std::string where = charts.size() == 1 ? " in chart " + catalog.chart(charts.front()).name : "";
  throw Error::not_found(std::string("no ") + what + " " + in_quotes(name) + where + nearest.hint());
}

}  // namespace

std::vector<Target> resolve_machines(const store::View& view, std::string_view pattern) {
  return resolve_machines(view, pattern, view.end(), {});
}

std::vector<Target> resolve_machines(const store::View& view, std::string_view pattern,
                                     model::Position position, const std::stop_token& stop) {
  if (pattern.empty()) throw Error::invalid("name a machine: a name, \"#id\" or a glob");
  std::vector<Target> live;
  std::vector<Target> ended;
  const bool several = model::is_glob(pattern);
  const auto consider = [&](const store::Life& life) {
    if (stop.stop_requested()) throw Cancelled();
    // One that began in a gap is there from the gap's end, with no record of its own.
    const bool begun =
        life.first < position || (life.first == position && view.states_before(position).live(life.slot));
    if (!begun || !model::machine_matches(pattern, life.id, life.name)) return true;
    const Target target{life.id, life.name, life.chart, life.slot, life.end > position};
    if (target.live) live.push_back(target);
    if (!target.live && ended.empty()) ended.push_back(target);
    return several || live.empty();
  };
  if (const MachineId id = model::machine_id_in(pattern); raw(id) == 0) {
    view.each_life(consider);
  } else if (const auto life = view.life(id)) {
    consider(*life);
  }
  if (live.empty() && ended.empty()) no_such_machine(view, pattern, stop);
  std::ranges::sort(live, {}, &Target::id);
  return live.empty() ? ended : live;
}

std::vector<ChartId> resolve_charts(const model::Catalog& catalog, std::string_view name) {
  std::vector<ChartId> charts;
  for (std::uint32_t id = 1; id <= catalog.chart_count(); ++id) {
    if (name.empty() || model::same_name(catalog.chart(ChartId{id}).name, name) ||
        name == "#" + std::to_string(id))
      charts.push_back(ChartId{id});
  }
  if (!charts.empty() || name.empty()) return charts;
  model::Nearest nearest(name);
  for (const ChartId chart : resolve_charts(catalog, "")) nearest.consider(catalog.chart(chart).name);
  throw Error::not_found("no chart " + in_quotes(name) + nearest.hint());
}

StateId resolve_state(const model::ChartDef& chart, std::string_view name) {
  const std::vector<StateId> found = chart.find_states(name);
  if (found.empty()) throw Error::not_found(chart.no_such_state(name));
  if (found.size() > 1) {
    throw Error::conflict(in_quotes(name) + " could mean " + in_quotes(chart.path(found[0])) + " or " +
                          in_quotes(chart.path(found[1])) + " in chart " + chart.name +
                          "; give more of its path");
  }
  return found.front();
}

std::vector<StateId> resolve_states(const model::Catalog& catalog, std::span<const ChartId> charts,
                                    std::string_view name) {
  std::vector<StateId> states(catalog.chart_count() + 1);
  bool known = false;
  for (const ChartId chart : charts) {
    if (catalog.chart(chart).find_states(name).empty()) continue;
    states[raw(chart)] = resolve_state(catalog.chart(chart), name);
    known = true;
  }
  if (!known) no_such("state", name, catalog, charts, &model::ChartDef::paths);
  return states;
}

model::Match resolve_match(const model::Catalog& catalog, const pb::Match& match) {
  const std::vector<ChartId> charts = resolve_charts(catalog, match.chart());
  for (const std::string* state :
       {&match.from(), &match.to(), &match.state(), &match.enters(), &match.exits()}) {
    if (!state->empty()) static_cast<void>(resolve_states(catalog, charts, *state));
  }
  const auto has_event = [&](ChartId chart) {
    return raw(catalog.chart(chart).find_event(match.event())) != 0;
  };
  if (!match.event().empty() && std::ranges::none_of(charts, has_event)) {
    no_such("event", match.event(), catalog, charts, &model::ChartDef::events);
  }
  try {
    model::Match resolved = model::read_match(match.SerializeAsString());
    if (!resolved.chart.empty()) resolved.chart = catalog.chart(charts.front()).name;
    return resolved;
  } catch (const model::Malformed& fault) {
    throw Error::invalid(std::string("the match is wrong: ") + fault.what());
  }
}

}  // namespace statescope::query
