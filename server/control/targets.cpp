#include "server/control/targets.hpp"

#include <algorithm>
#include <set>

#include "model/matcher.hpp"
#include "server/control/arguments.hpp"
#include "server/store/recording.hpp"

namespace statescope::control {
namespace {

using query::Target;

std::vector<Target> machines_in(store::View& view, const pb::CommandRequest& request) {
  if (request.chart().empty()) {
    if (request.machine().empty()) return {{.live = true}};
    return query::resolve_machines(view, request.machine());
  }
  const std::vector<ChartId> charts = query::resolve_charts(view.catalog(), request.chart());
  const auto held = view.last_states();
  const model::Machines& states = *held;
  std::vector<Target> found;
  for (model::Slot slot = 1; slot < states.slot_count(); ++slot) {
    const ChartId chart = states.cells()[slot].chart;
    const model::Facts& facts = states.facts(slot);
    if (std::ranges::count(charts, chart) != 0 &&
        model::machine_matches(request.machine(), facts.id, facts.name)) {
      found.push_back({facts.id, facts.name, chart, slot, true});
    }
  }
  if (found.empty()) {
    throw Error::not_found("chart " + request.chart() + " has no live machine" +
                           (request.machine().empty() ? "" : " \"" + request.machine() + "\"") +
                           "; list them with: statescope machines");
  }
  std::ranges::sort(found, {}, &Target::id);
  return found;
}

Targets targets_in(ingest::Archive& archive, const std::string& id, const pb::CommandRequest& request) {
  auto recording = archive.find(id);
  store::View view = recording->view();
  std::vector<Target> machines = machines_in(view, request);
  return {std::move(recording), std::move(view), std::move(machines)};
}

}  // namespace

Candidates find_candidates(Hub& hub, const pb::CommandRequest& request) {
  // A game that is connected comes before one that may return, and a live machine before one that ended.
  std::vector<Targets> best;
  int best_rank = 0;
  std::exception_ptr unknown;
  for (const pb::RecordingInfo& info : hub.library.list()) {
    if (info.has_ended()) continue;
    try {
      Targets targets = targets_in(hub.library, info.id(), request);
      const int rank = (info.live() ? 2 : 0) + (targets.machines.front().live ? 1 : 0);
      if (rank > best_rank) best.clear();
      if (rank >= best_rank) best.push_back(std::move(targets));
      best_rank = std::max(best_rank, rank);
    } catch (const Error&) {
      if (!unknown) unknown = std::current_exception();
    }
  }
  return {std::move(best), best_rank, unknown};
}

Targets find_targets(Hub& hub, const pb::CommandRequest& request) {
  if (!request.recording().empty()) {
    Targets targets = targets_in(*hub.archive, request.recording(), request);
    if (const auto info = targets.view.info(); info.has_ended()) {
      throw Error::conflict("the game of recording " + info.id() +
                            " has ended; commands need a running game");
    }
    return targets;
  }

  auto [best, rank, unknown] = find_candidates(hub, request);
  if (best.empty() && unknown) std::rethrow_exception(unknown);
  if (best.empty()) throw Error::conflict("no game is connected; start one, then try again");
  if (best.size() == 1) return std::move(best.front());
  std::vector<pb::RecordingInfo> games(best.size());
  std::ranges::transform(best, games.begin(), [](const Targets& targets) { return targets.view.info(); });
  throw ambiguous(games);
}

std::string state_path(const model::Catalog& catalog, const std::vector<Target>& machines,
                       const std::string& name) {
  std::set<ChartId> charts;
  for (const Target& machine : machines) charts.insert(machine.chart);
  std::set<std::string> paths;
  for (const ChartId id : charts) {
    const model::ChartDef& chart = catalog.chart(id);
    if (!chart.find_states(name).empty()) paths.emplace(chart.path(query::resolve_state(chart, name)));
  }
  if (paths.empty()) throw Error::not_found(catalog.chart(machines.front().chart).no_such_state(name));
  return paths.size() == 1 ? *paths.begin() : name;
}

}  // namespace statescope::control
