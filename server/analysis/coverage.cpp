// Which states, edges and guard outcomes some recording reached. It reads counts, and replays nothing.
#include <map>

#include "server/analysis/analyses.hpp"
#include "server/analysis/wording.hpp"
#include "server/query/queries.hpp"
#include "server/query/summary.hpp"

namespace statescope::analysis {
namespace {

using State = pb::ChartCoverage::State;
using Edge = pb::ChartCoverage::Edge;

// It leaves out a timer's length, so that an edge keeps its label when that is tuned.
std::string label_of(const Edge& edge) {
  std::string targets;
  for (const std::string& to : edge.to()) targets.append(targets.empty() ? "" : " + ").append(to);
  std::string label = arrow(edge.from().empty() ? "(any)" : edge.from(), targets, edge.event());
  if (edge.has_after()) label += " on a timer";
  if (!edge.guard().empty()) label += " [" + edge.guard() + "]";
  return label;
}

// The charts of one name, in all recordings.
class Merged {
 public:
  explicit Merged(pb::ChartCoverage& out) : out_(out) {}

  // `steps` are the chart's that occurred, with their counts.
  void add(const model::ChartDef& chart, const pb::ChartInfo& traffic,
           const std::vector<std::pair<const Step*, std::uint64_t>>& steps) {
    const std::vector<State*> states = add_states(chart);
    const std::vector<Edge*> edges = add_edges(chart, traffic);
    const std::vector<StateId> regions = query::row_regions(chart);
    for (const auto& [step, count] : steps) {
      for (const GuardResult& guard : step->guards) {
        Edge* const edge = edges[raw(guard.edge)];
        if (edge == nullptr) continue;
        guard.passed ? edge->set_passed(edge->passed() + count) : edge->set_refused(edge->refused() + count);
      }
      if (step->kind != Kind::began && step->kind != Kind::transition && step->kind != Kind::rewind) continue;
      const StateId kept = step->kind == Kind::began && !step->joined ? StateId{} : *step->kept;
      for (StateId id = step->to; raw(id) != 0 && id != kept; id = chart.state(id).parent) {
        State* const state = states[raw(id)];
        if (state == nullptr) break;
        state->set_entered(state->entered() + count);
        // The states above a later region were entered by the record of the first.
        if (step->joined && regions[raw(id)] == id) break;
      }
    }
    // A state was reached if its child was, even where no record shows its own entry. Parents come first.
    for (std::uint32_t id = states.size() - 1; id > 0; --id) {
      State* const parent = states[raw(chart.state(StateId{id}).parent)];
      if (states[id] == nullptr || parent == nullptr) continue;
      if (parent->entered() == 0) parent->set_entered(states[id]->entered());
    }
  }

 private:
  std::vector<State*> add_states(const model::ChartDef& chart) {
    std::vector<State*> by_id(chart.states.size() + 1);
    for (std::uint32_t id = 1; id < by_id.size(); ++id) {
      const StateKind kind = chart.state(StateId{id}).kind;
      if (kind == StateKind::shallow_history || kind == StateKind::deep_history) continue;
      State*& state = states_[chart.paths[id - 1]];
      if (state == nullptr) (state = out_.add_states())->set_path(chart.paths[id - 1]);
      by_id[id] = state;
    }
    return by_id;
  }

  std::vector<Edge*> add_edges(const model::ChartDef& chart, const pb::ChartInfo& traffic) {
    std::vector<Edge*> by_id(chart.edges.size() + 1);
    std::map<std::string, int> repeats;
    for (const pb::ChartInfo::Edge& taken : traffic.edges()) {
      Edge fresh;
      fresh.set_id(taken.id());
      fresh.set_from(std::string(chart.path(StateId{taken.from()})));
      for (const std::uint32_t to : taken.to()) fresh.add_to(std::string(chart.path(StateId{to})));
      fresh.set_event(taken.event());
      fresh.set_guard(taken.guard());
      if (taken.has_after())
        fresh.set_after(store::to_seconds(chart.edge(EdgeId{taken.id()}).after.value_or(Micros())));
      fresh.set_label(label_of(fresh));
      if (const int nth = ++repeats[fresh.label()]; nth > 1)
        fresh.set_label(fresh.label() + " #" + std::to_string(nth));

      Edge*& edge = edges_[fresh.label()];
      if (edge == nullptr) *(edge = out_.add_edges()) = std::move(fresh);
      edge->set_taken(edge->taken() + taken.taken());
      if (taken.id() != 0) by_id[taken.id()] = edge;
    }
    return by_id;
  }

  pb::ChartCoverage& out_;
  std::map<std::string, State*> states_;
  std::map<std::string, Edge*> edges_;
};

double percent_of(const pb::Covered& sum) {
  return sum.total() == 0 ? 0 : 100.0 * sum.covered() / sum.total();
}

void sum_up(pb::ChartCoverage& chart, pb::Covered& all_charts) {
  pb::Covered own;
  const auto count = [&](pb::Covered* part, std::uint64_t times) {
    for (pb::Covered* sum : {part, &own, &all_charts}) {
      sum->set_total(sum->total() + 1);
      sum->set_covered(sum->covered() + (times != 0 ? 1 : 0));
    }
  };
  for (const State& state : chart.states()) count(chart.mutable_of_states(), state.entered());
  for (Edge& edge : *chart.mutable_edges()) {
    if (edge.id() == 0) continue;
    count(chart.mutable_of_edges(), edge.taken());
    if (edge.guard().empty()) continue;
    edge.set_passed(std::max(edge.passed(), edge.taken()));
    count(chart.mutable_of_guards(), edge.passed());
    // An eventless edge is tried all the time, and its guard's refusals are not recorded.
    if (!edge.event().empty() || edge.has_after()) count(chart.mutable_of_guards(), edge.refused());
  }
  chart.set_percent(percent_of(own));
}

}  // namespace

pb::CoverageReply coverage(const Recordings& recordings, const std::string& chart) {
  pb::CoverageReply reply;
  std::map<std::string, Merged> merged;
  recordings.each([&](const std::string& id, const Reader& reader) {
    reply.add_recordings(id);
    reply.set_dropped(reply.dropped() + reader.view.info().dropped());
    const std::vector<std::uint64_t> counts = query::steps_before(reader, reader.view.end());
    std::vector<std::vector<std::pair<const Step*, std::uint64_t>>> steps(reader.catalog.chart_count() + 1);
    for (std::uint32_t number = 1; number < counts.size(); ++number) {
      const Step& step = reader.catalog.step(StepId{number});
      if (counts[number] != 0) steps[raw(step.chart)].emplace_back(&step, counts[number]);
    }
    pb::ChartsReply traffic;
    query::charts(reader, {}, traffic);
    for (const pb::ChartInfo& info : traffic.charts()) {
      if (!chart_wanted(chart, info.name())) continue;
      if (!merged.contains(info.name())) {
        reply.add_charts()->set_chart(info.name());
        merged.try_emplace(info.name(), *reply.mutable_charts()->rbegin());
      }
      merged.at(info.name()).add(reader.catalog.chart(ChartId{info.id()}), info, steps[info.id()]);
    }
  });
  pb::Covered all;
  for (pb::ChartCoverage& each : *reply.mutable_charts()) sum_up(each, all);
  reply.set_percent(percent_of(all));
  return reply;
}

}  // namespace statescope::analysis
