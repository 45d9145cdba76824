#include "server/analysis/refusals.hpp"

#include <set>

#include "model/detail.hpp"
#include "model/names.hpp"
#include "server/analysis/wording.hpp"

namespace statescope::analysis {
namespace {

// A game can make up names without end. Past this many in a chart, new ones are not followed.
constexpr std::size_t most_unknown_events = 100;
// A handler in code may just not have met its state yet, so a known event must be ignored this often.
constexpr std::uint64_t least_refusals = 20;

bool ignores(const Step& step) {
  return step.kind == Kind::refusal &&
         (step.reason == Reason::no_transition || step.reason == Reason::unknown_event);
}

}  // namespace

void RefusalDetector::refused(const Scene& scene, const Happening& record, std::string_view detail_bytes) {
  const Step& step = scene.catalog.step(StepId{record.step});
  if (record.slot == 0 || (!ignores(step) && step.reason != Reason::cycle_cut)) return;
  const model::Detail detail = detail_bytes.empty() ? model::Detail{} : model::read_detail(detail_bytes);
  if (step.reason == Reason::cycle_cut) {
    Finding& finding =
        cycles_.try_emplace(step.chart, Finding{.kind = "cycle", .chart = step.chart}).first->second;
    accuse(finding, suspect_in(scene, record.slot, record.now), [&] {
      return "had transitions that kept triggering each other until they were cut" +
             (detail.text.empty() ? "" : ": " + std::string(detail.text));
    });
    return;
  }

  const std::string_view name =
      raw(step.event) != 0 ? scene.catalog.chart(step.chart).event(step.event) : detail.text;
  // What a client sent is no fault of the game's.
  if (name.empty() || !detail.by.empty()) return;
  auto& events = ignored_[step.chart];
  auto found = events.find(name);
  if (found == events.end()) {
    if (raw(step.event) == 0 && events.size() >= most_unknown_events) return;
    const Finding finding{"unhandled", step.chart, std::string(name),
                          suspect_in(scene, record.slot, record.now)};
    found = events.emplace(name, Ignored{.finding = finding}).first;
  }
  Ignored& ignored = found->second;
  ++ignored.count;
  if (ignored.finding.all.size() < Suspects::most)
    ignored.finding.all.add(suspect_in(scene, record.slot, record.now));
}

void RefusalDetector::report(const Scene& scene, const std::vector<std::uint32_t>& occurred,
                             std::vector<Finding>& findings) const {
  for (const auto& [id, finding] : cycles_) findings.push_back(finding);

  std::set<std::pair<ChartId, EventId>> heeded;
  for (std::uint32_t id = 1; id < occurred.size(); ++id) {
    const Step& step = scene.catalog.step(StepId{id});
    if (occurred[id] != 0 && !ignores(step) && step.reason != Reason::paused)
      heeded.emplace(step.chart, step.event);
  }
  for (const auto& [id, events] : ignored_) {
    const model::ChartDef& chart = scene.catalog.chart(id);
    // An edge that this run did not reach is a matter for coverage.
    for (const EdgeDef& edge : chart.edges) heeded.emplace(id, edge.event);
    for (const auto& [name, ignored] : events) {
      const EventId event = chart.find_event(name);
      if (raw(event) != 0 && (heeded.contains({id, event}) || ignored.count < least_refusals)) continue;
      model::Nearest nearest(name);
      for (std::uint32_t other = 1; other <= chart.events.size(); ++other) {
        if (EventId{other} != event) nearest.consider(chart.event(EventId{other}));
      }
      Finding& finding = findings.emplace_back(ignored.finding);
      finding.evidence = "was sent " + in_quotes(name) + ", which nothing in chart " + chart.name +
                         " handles (" + counted(ignored.count, "time") + " in all)" +
                         (raw(event) == 0 ? nearest.hint() : "");
    }
  }
}

}  // namespace statescope::analysis
