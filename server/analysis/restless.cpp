#include "server/analysis/restless.hpp"

#include "server/analysis/wording.hpp"
#include "server/query/queries.hpp"

namespace statescope::analysis {
namespace {

// Further regions share rows, which can only hide a run.
constexpr std::uint32_t most_rows = 16;

bool explained(const std::vector<Finding>& findings, const Finding& finding) {
  return std::ranges::any_of(findings, [&](const Finding& other) {
    return (other.kind == "cycle" || (other.kind == "flapping" && finding.kind == "storm")) &&
           other.all.has(finding.first.id);
  });
}

}  // namespace

void RestlessDetector::learn(const model::Catalog& catalog) {
  charts_.resize(catalog.chart_count() + 1);
  for (std::uint32_t chart = 1; chart < charts_.size(); ++chart) {
    const std::vector<StateId> regions = query::row_regions(catalog.chart(ChartId{chart}));
    std::vector<Leaf>& leaves = charts_[chart].leaves;
    leaves.resize(regions.size());
    std::uint32_t rows = 0;
    for (std::uint32_t state = 1; state < regions.size(); ++state) {
      const std::uint32_t region = raw(regions[state]);
      leaves[state].row = region == state ? ++rows % most_rows : leaves[region].row;
      const std::size_t slots = runs_[0].size();
      grown(runs_, leaves[state].row).resize(slots);
    }
  }
  ways_.resize(catalog.step_count() + 1);
  for (std::uint32_t id = 1; id < ways_.size(); ++id) {
    if (!catalog.moves()[id].simple) continue;
    const Step& step = catalog.step(StepId{id});
    Leaf& leaf = charts_[raw(step.chart)].leaves[raw(step.from)];
    const bool meant = step.cause == Cause::timer || step.cause == Cause::command;
    ways_[id] = {&leaf, &runs_[leaf.row], step.from,
                 meant || step.to == step.from ? StateId{UINT32_MAX} : step.to, meant ? 0U : 1U};
  }
}

// Written without branches, since whether a move goes back is as good as random.
void RestlessDetector::swapped(const Scene& scene, const query::Swaps& swaps) {
  const auto mask = [](bool holds) { return 0U - static_cast<std::uint32_t>(holds); };
  const Way* const ways = ways_.data();
  const auto [begin, size, now, slots, steps, stays] = swaps;
  for (std::size_t i = 0; i < size; ++i) {
    const Way& way = ways[steps[i]];
    const Micros stay = stays[i];
    Run& run = (*way.runs)[slots[i]];
    const std::uint32_t quick = mask(stay <= quick_stay);
    const std::uint32_t same_instant = mask(stay == 0s);
    const std::uint32_t back = quick & mask(way.undoes == run.came_from);
    ++way.leaf->ended[0U - quick - same_instant];

    const std::uint32_t flips = (run.flips + 1U) & back;
    const std::uint32_t burst = (run.burst & same_instant) + way.unmeant;
    run.flips = flips;
    run.rapid_flips = (run.rapid_flips + 1U) & back & mask(stay <= rapid_stay);
    run.length = (run.length + static_cast<std::uint32_t>(stay.count())) & back;
    run.burst = burst;
    run.came_from = way.from;
    if (flips >= long_run || burst >= storm_size) [[unlikely]]
      look_closer(scene, slots[i], scene.catalog.moves()[steps[i]], now, run);
  }
}

void RestlessDetector::interrupt(Slot slot) {
  for (std::vector<Run>& row : runs_) grown(row, slot) = {};
}

void RestlessDetector::interrupt_all(Slot slot_count) {
  for (std::vector<Run>& row : runs_) row.assign(slot_count, {});
}

void RestlessDetector::look_closer(const Scene& scene, Slot slot, const model::Move& move, Micros now,
                                   Run& run) {
  run.flips = std::min(run.flips, most_flips);
  run.rapid_flips = std::min(run.rapid_flips, most_flips);
  run.length = std::min(run.length, longest_run);
  if (run.burst >= storm_size && now > excused_until_) {
    Chart& chart = charts_[raw(move.chart)];
    chart.storm_moves += run.burst == storm_size ? storm_size : 1;
    if (run.burst == storm_size) {
      ++chart.storms;
      chart.storm.all.add(suspect_in(scene, slot, now));
    }
    if (run.burst > chart.worst_storm) {
      chart.worst_storm = run.burst;
      chart.storm.first = suspect_in(scene, slot, now);
    }
  }
  // Flips that take next to no time are a storm, if anything.
  const Micros length(run.length);
  if (run.flips < long_run || length < 100ms) return;

  const StateId low = std::min(move.from, move.to);
  const StateId high = std::max(move.from, move.to);
  Pair& pair = pairs_[{move.chart, low, high}];
  pair.flips += run.flips == long_run ? long_run : 1;
  Finding& finding = run.rapid_flips >= long_run ? pair.rapid : pair.quick;
  if (finding.all.has(scene.states.facts(slot).id)) return;
  accuse(finding, suspect_in(scene, slot, now - length), [&] {
    const model::ChartDef& chart = scene.catalog.chart(move.chart);
    finding.kind = "flapping";
    finding.chart = move.chart;
    finding.subject = std::string(chart.path(low)) + " and " + std::string(chart.path(high));
    return "went back and forth between " + finding.subject + " " + std::to_string(run.flips) + " times in " +
           in_seconds(length);
  });
}

void RestlessDetector::report(const Scene& scene, std::vector<Finding>& findings) const {
  for (const auto& [key, pair] : pairs_) {
    const auto [id, low, high] = key;
    Finding finding = pair.rapid;
    if (finding.all.size() == 0) {
      // Short of every frame, it takes peers that use the same two states calmly.
      const Leaf& a = charts_[raw(id)].leaves[raw(low)];
      const Leaf& b = charts_[raw(id)].leaves[raw(high)];
      const std::uint64_t own = std::min(pair.flips, a.quick() + b.quick());
      const std::uint64_t stays = a.stays() + b.stays() - own;
      const std::uint64_t quick = a.quick() + b.quick() - own;
      if (stays < 50 || quick * 4 > stays || pair.quick.all.size() * 4 > scene.populations[raw(id)].peak)
        continue;
      finding = pair.quick;
      finding.evidence += "; only " + std::to_string(quick) + " of the " + std::to_string(stays) +
                          " other stays there were under " + in_seconds(quick_stay);
    }
    if (!explained(findings, finding)) findings.push_back(std::move(finding));
  }

  for (std::uint32_t id = 1; id < charts_.size(); ++id) {
    const Chart& chart = charts_[id];
    // Moves, and the instants at which a machine made any.
    std::uint64_t moves = 0;
    std::uint64_t instants = 0;
    for (const Leaf& leaf : chart.leaves) {
      moves += leaf.stays();
      instants += leaf.stays() - leaf.instant();
    }
    if (chart.storms == 0 || instants < chart.storms + 10 || moves < chart.storm_moves) continue;
    const std::uint64_t usual =
        std::max<std::uint64_t>((moves - chart.storm_moves) / (instants - chart.storms), 1);
    if (chart.worst_storm < 20 * usual) continue;
    Finding finding = chart.storm;
    finding.kind = "storm";
    finding.chart = ChartId{id};
    finding.evidence = "made " + counted(chart.worst_storm, "transition") + " in one frame, where " +
                       std::to_string(usual) + " is usual";
    if (!explained(findings, finding)) findings.push_back(std::move(finding));
  }
}

}  // namespace statescope::analysis
