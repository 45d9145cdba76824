#include "server/analysis/pileup.hpp"

#include "server/analysis/wording.hpp"

namespace statescope::analysis {
namespace {

constexpr std::size_t most_samples = 64;
constexpr std::size_t parts = 6;
constexpr Micros shortest_span = 60s;
constexpr std::uint64_t least_growth = 200;

}  // namespace

void PileupDetector::began(const Scene& scene, ChartId id, Micros now) {
  Chart& chart = grown(charts_, raw(id));
  std::vector<Sample>& samples = chart.samples;
  if (!samples.empty() && now < samples.back().time + chart.interval) return;
  if (samples.size() == most_samples) {
    for (std::size_t i = 0; i < most_samples / 2; ++i) samples[i] = samples[2 * i + 1];
    samples.resize(most_samples / 2);
    chart.interval *= 2;
  }
  samples.push_back({now, scene.populations[raw(id)]});
  judge(scene, id, chart);
}

void PileupDetector::judge(const Scene& scene, ChartId id, Chart& chart) {
  chart.finding.reset();
  chart.first_end.reset();
  // The first sample is from before the level had loaded.
  if (chart.samples.size() < parts + 2) return;
  const std::span<const Sample> samples = std::span(chart.samples).subspan(1);
  const Scene::Population& first = samples.front().population;
  const Scene::Population& last = samples.back().population;
  const Micros now = samples.back().time;
  const Micros span = now - samples.front().time;
  if (span < shortest_span || last.live < first.live + least_growth) return;
  const std::uint64_t growth = last.live - first.live;
  const std::uint64_t began = last.began - first.began;
  if (growth * 10 < began * 9) return;
  for (std::size_t part = 0; part < parts; ++part) {
    const auto live_at = [&](std::size_t edge) {
      return samples[(samples.size() - 1) * edge / parts].population.live;
    };
    if (live_at(part + 1) < live_at(part) + growth / parts / 3) return;
  }

  // A population that grows and is busy is just a growing game.
  const model::ChartDef& definition = scene.catalog.chart(id);
  std::vector<std::vector<Slot>> still(definition.states.size() + 1);
  for (Slot slot = 1; slot < scene.states->slot_count(); ++slot) {
    const model::Machines::Cell& cell = scene.states->cells()[slot];
    if (cell.chart != id || cell.since < samples.front().time) continue;
    if (scene.clocks.ran(slot, cell.since, now) > span / 4 && !at_rest(definition, cell.leaf)) {
      still[raw(cell.leaf)].push_back(slot);
    }
  }
  const auto pile = std::ranges::max_element(still, {}, &std::vector<Slot>::size);
  if (pile->size() * 2 < growth) return;

  const auto since = [&](Slot slot) { return scene.states->cells()[slot].since; };
  std::ranges::stable_sort(*pile, {}, since);
  Finding& finding = chart.finding.emplace(
      Finding{"pileup", id, std::string(definition.path(StateId(pile - still.begin())))});
  pile->resize(std::min(pile->size(), Suspects::most));
  for (const Slot slot : *pile) {
    accuse(finding, suspect_in(scene, slot, since(slot)), [&] {
      return "is the oldest of a pile in " + finding.subject + ": in " + in_seconds(span) + ", " +
             counted(began, "machine") + " of chart " + definition.name + " began and " +
             std::to_string(began - std::min(began, growth)) + " ended";
    });
  }
  chart.holds_until = now + span;
}

// Machines that end one after another were only long-lived; at a shutdown they all end at once.
void PileupDetector::ended(const Scene& scene, ChartId id, Micros now) {
  Chart& chart = grown(charts_, raw(id));
  if (!chart.finding || scene.populations[raw(id)].live * 10 > chart.samples.back().population.live * 9)
    return;
  if (!chart.first_end) chart.first_end = now;
  if (now - *chart.first_end > 5s) chart.finding.reset();
}

void PileupDetector::skipped() {
  for (Chart& chart : charts_) chart = {};
}

void PileupDetector::report(Micros now, std::vector<Finding>& findings) const {
  for (const Chart& chart : charts_) {
    if (chart.finding && now <= chart.holds_until) findings.push_back(*chart.finding);
  }
}

}  // namespace statescope::analysis
