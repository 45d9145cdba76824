#include "server/export/replay.hpp"

#include <algorithm>

#include "model/matcher.hpp"
#include "model/names.hpp"
#include "server/error.hpp"
#include "server/query/resolve.hpp"

namespace statescope::exports {

Selection::Selection(Job& job) : pattern_(job.request.match().machine()) {
  pb::Match others = job.request.match();
  others.clear_machine();
  others.clear_chart();
  if (others.ByteSizeLong() != 0) {
    throw Error::invalid(job.request.format() +
                         " takes whole machines: filter it by machine, chart and time only");
  }
  const model::Catalog& catalog = job.view.catalog();
  const std::string& chart = job.request.match().chart();
  charts_.assign(catalog.chart_count() + 1, chart.empty());
  if (!chart.empty()) {
    for (const ChartId id : query::resolve_charts(catalog, chart)) charts_[raw(id)] = true;
  }
  if (pattern_.empty()) return;
  const query::Target target = query::resolve_machines(job.view, pattern_).back();
  // A glob takes every life, where a name means one.
  if (!model::is_glob(pattern_)) pattern_ = '#' + std::to_string(raw(target.id));
  std::vector<bool> used(charts_.size());
  job.view.each_life([&](const store::Life& life) {
    if (has(life.chart, life.id, life.name)) used[raw(life.chart)] = true;
    return true;
  });
  charts_ = std::move(used);
}

bool Selection::has(ChartId chart, MachineId id, std::string_view name) const {
  return has(chart) && model::machine_matches(pattern_, id, name);
}

bool Selection::has(const model::Machines& states, store::Slot slot) const {
  if (slot == 0) return true;
  return states.live(slot) && has(states.cells()[slot].chart, states.facts(slot).id, states.facts(slot).name);
}

void replay(Job& job, Replayer& replayer) {
  const store::View& view = job.view;
  model::Machines states = view.states_before(job.first);
  replayer.start(states);
  for (std::size_t number = view.block_at(job.first); number < view.block_count(); ++number) {
    job.throw_if_stopped();
    const store::Block block = view.block(number);
    if (block.first >= job.end) break;
    if (const auto records = view.records(number)) {
      const auto begin = static_cast<std::uint32_t>(std::max(job.first, block.first) - block.first);
      states.check(view.catalog(), *records, begin);
      replayer.advance(states, *records, begin, std::min(job.end, block.end) - block.first);
    } else {
      replayer.gap(view.gap_in(number).value());
      view.advance(states, block.end);
      replayer.start(states);
    }
  }
}

}  // namespace statescope::exports
