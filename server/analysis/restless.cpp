#include "server/analysis/restless.hpp"

#include <utility>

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
    std::vector<std::uint32_t>& rows = charts_[chart].rows;
    rows.resize(regions.size());
    std::uint32_t used = 0;
    for (std::uint32_t state = 1; state < regions.size(); ++state) {
      const std::uint32_t region = raw(regions[state]);
      rows[state] = region == state ? ++used % most_rows : rows[region];
      if (rows[state] >= rows_) lay_out(runs_.size() / rows_, rows[state] + 1);
    }
  }
  ways_.resize(catalog.step_count() + 1);
  for (std::uint32_t id = 1; id < ways_.size(); ++id) {
    if (!catalog.moves()[id].simple) continue;
    const Step& step = catalog.step(StepId{id});
    Way& way = ways_[id];
    way.row = charts_[raw(step.chart)].rows[raw(step.from)];
    way.from = Run::mark(step.from);
    way.meant = step.cause == Cause::timer || step.cause == Cause::command;
    if (!way.meant && step.to != step.from) way.undoes = Run::mark(step.to);
  }
}

// Keeps what the tables hold.
void RestlessDetector::lay_out(std::size_t slots, std::size_t rows) {
  const auto widen = [&]<class T>(std::vector<T>& table) {
    std::vector<T> wider(slots * rows);
    for (std::size_t i = 0; i < table.size(); ++i) wider[i / rows_ * rows + i % rows_] = table[i];
    table = std::move(wider);
  };
  widen(runs_);
  widen(rushes_);
  rows_ = rows;
}

void RestlessDetector::swapped(const Scene& scene, const query::Swaps& swaps) {
  Way* const ways = ways_.data();
  Run* const runs = runs_.data();
  const std::size_t rows = rows_;
  const auto [begin, size, now, slots, steps, stays] = swaps;
  for (std::size_t i = 0; i < size; ++i) {
    Way& way = ways[steps[i]];
    const Micros stay = stays[i];
    Run& kept = runs[slots[i] * rows + way.row];
    Run run = kept;
    const std::uint32_t last = run.last();
    const auto quick = static_cast<std::uint64_t>(stay <= quick_stay);
    run.move(way.from, stay, quick & static_cast<std::uint64_t>(way.undoes == last % Run::nowhere));
    kept = run;
    ++way.ended[quick];
    if (stay == 0s) [[unlikely]] {
      ++way.ended[2];
      kept.mark_instant();
      // One such is common by chance, and gets no closer look.
      if (last >= Run::instant || way.meant)
        note_instant(scene, slots[i], steps[i], last >= Run::instant, swaps.now);
    }
    if (run.flips() >= short_run) [[unlikely]]
      note_flip(scene, slots[i], steps[i], stays[i], swaps.now);
  }
}

void RestlessDetector::interrupt(Slot slot, Micros now) {
  for (std::uint32_t row = 0; row < rows_; ++row) {
    grown(runs_, place(slot, row)) = {Run::instant, 0, 0s};
    grown(rushes_, place(slot, row)) = {.instant = now};
  }
}

void RestlessDetector::interrupt_all(Slot slot_count) {
  runs_.assign(slot_count * rows_, {});
  rushes_.assign(runs_.size(), {});
}

void RestlessDetector::note_instant(const Scene& scene, Slot slot, std::uint32_t step, bool again,
                                    Micros now) {
  const Way& way = ways_[step];
  Rush& rush = rushes_[place(slot, way.row)];
  // Not yet counted are the move that began the instant, and any that got no closer look.
  if (std::exchange(rush.instant, now) != now) rush.burst = again ? 2 : 1;
  if (!way.meant) ++rush.burst;
  if (rush.burst < storm_size || now <= excused_until_) return;

  Chart& chart = charts_[raw(scene.catalog.moves()[step].chart)];
  chart.storm_moves += rush.burst == storm_size ? storm_size : 1;
  if (rush.burst == storm_size) {
    ++chart.storms;
    chart.storm.all.add(suspect_in(scene, slot, now));
  }
  if (rush.burst > chart.worst_storm) {
    chart.worst_storm = rush.burst;
    chart.storm.first = suspect_in(scene, slot, now);
  }
}

void RestlessDetector::note_flip(const Scene& scene, Slot slot, std::uint32_t step, Micros stay, Micros now) {
  Run& run = runs_[place(slot, ways_[step].row)];
  const std::uint32_t flips = std::min(run.flips(), most_flips);
  const Micros length = std::min(run.length(), longest_run);
  run = {run.last(), flips, length};
  // The first few are judged by their mean.
  std::uint32_t& rapid_flips = rushes_[place(slot, ways_[step].row)].rapid_flips;
  if (flips == short_run) rapid_flips = length <= short_run * rapid_stay ? short_run - 1 : 0;
  rapid_flips = stay <= rapid_stay ? std::min(rapid_flips + 1, most_flips) : 0;

  const model::Move& move = scene.catalog.moves()[step];
  // Flips that take next to no time are a storm, if anything.
  if (flips < long_run || length < 100ms) return;

  const StateId low = std::min(move.from, move.to);
  const StateId high = std::max(move.from, move.to);
  Pair& pair = pairs_[{move.chart, low, high}];
  pair.flips += flips == long_run ? long_run : 1;
  Finding& finding = rapid_flips >= long_run ? pair.rapid : pair.quick;
  if (finding.all.has(scene.states->facts(slot).id)) return;
  accuse(finding, suspect_in(scene, slot, now - length), [&] {
    const model::ChartDef& chart = scene.catalog.chart(move.chart);
    finding.kind = "flapping";
    finding.chart = move.chart;
    finding.subject = std::string(chart.path(low)) + " and " + std::string(chart.path(high));
    return "went back and forth between " + finding.subject + " " + std::to_string(flips) + " times in " +
           in_seconds(length);
  });
}

void RestlessDetector::report(const Scene& scene, std::vector<Finding>& findings) const {
  // The stays that ended in a transition, by leaf. Under no leaf are those of the whole chart.
  struct Stays {
    std::uint64_t all = 0;
    std::uint64_t quick = 0;
    std::uint64_t instant = 0;
  };
  std::map<std::pair<ChartId, StateId>, Stays> ended;
  for (std::uint32_t step = 1; step < ways_.size(); ++step) {
    const auto [slow, quick, instant] = ways_[step].ended;
    if (slow + quick == 0) continue;
    const model::Move& move = scene.catalog.moves()[step];
    for (const StateId state : {move.from, StateId{}}) {
      Stays& stays = ended[{move.chart, state}];
      stays = {stays.all + slow + quick, stays.quick + quick, stays.instant + instant};
    }
  }

  for (const auto& [key, pair] : pairs_) {
    const auto [id, low, high] = key;
    Finding finding = pair.rapid;
    if (finding.all.size() == 0) {
      // Short of every frame, it takes peers that use the same two states calmly.
      const Stays a = ended[{id, low}];
      const Stays b = ended[{id, high}];
      const std::uint64_t own = std::min(pair.flips, a.quick + b.quick);
      const std::uint64_t stays = a.all + b.all - own;
      const std::uint64_t quick = a.quick + b.quick - own;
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
    const Stays stays = ended[{ChartId{id}, StateId{}}];
    const std::uint64_t moves = stays.all;
    const std::uint64_t instants = moves - stays.instant;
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
