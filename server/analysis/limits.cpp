#include "server/analysis/limits.hpp"

#include "server/analysis/wording.hpp"

namespace statescope::analysis {

void LimitDetector::learn(const model::Catalog& catalog) {
  charts_.resize(catalog.chart_count() + 1);
  for (std::uint32_t id = 1; id < charts_.size(); ++id) {
    const model::ChartDef& definition = catalog.chart(ChartId{id});
    Chart& chart = charts_[id];
    while (chart.states_seen < definition.states.size()) {
      const StateId state{++chart.states_seen};
      if (definition.state(state).limit <= 0s) continue;
      any_ = true;
      std::vector<StateId> states(id + 1);
      states[id] = state;
      chart.limited.push_back(
          {definition.state(state).limit,
           Presence(std::move(states)),
           {.kind = "stuck", .chart = ChartId{id}, .subject = std::string(definition.path(state))}});
    }
    for (Limited& state : chart.limited) state.presence.learn(catalog);
  }
}

void LimitDetector::judge(const Scene& scene, Slot slot, const Presence::Stay& stay, Micros now, Micros limit,
                          const char* verb, Finding& finding) {
  const Micros length = scene.clocks.read(slot, now) - stay.reading;
  if (length <= limit) return;
  accuse(finding, suspect_in(scene, slot, stay.since), [&] {
    return verb + finding.subject + " for " + in_seconds(length) + ", past the state's limit of " +
           in_seconds(limit);
  });
}

void LimitDetector::skipped(const Scene& scene, Micros end) {
  for (Chart& chart : charts_) {
    for (Limited& state : chart.limited)
      state.presence.restart(scene.catalog, *scene.states, scene.clocks, end);
  }
}

void LimitDetector::report(const Scene& scene, Micros now, std::vector<Finding>& findings) const {
  for (const Chart& chart : charts_) {
    for (const Limited& state : chart.limited) {
      Finding finding = state.finding;
      state.presence.each([&](Slot slot, const Presence::Stay& stay) {
        judge(scene, slot, stay, now, state.limit, "has been in ", finding);
      });
      if (finding.all.size() != 0) findings.push_back(std::move(finding));
    }
  }
}

}  // namespace statescope::analysis
