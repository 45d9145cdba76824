#include "server/export/diagram.hpp"

#include <algorithm>

#include "server/error.hpp"
#include "server/export/replay.hpp"
#include "server/export/text.hpp"
#include "server/query/answer.hpp"

namespace statescope::exports {
namespace {

std::string label_of(const pb::ChartInfo::Edge& edge) {
  std::string label = edge.event();
  const auto add = [&](const std::string& part) { label += (label.empty() ? "" : " ") + part; };
  if (edge.has_after()) add("after " + decimal_seconds(edge.after()) + " s");
  if (!edge.guard().empty()) add('[' + edge.guard() + ']');
  return label;
}

}  // namespace

Diagram::Diagram(pb::ChartInfo chart, const model::ChartDef& definition)
    : chart_(std::move(chart)), definition_(definition), children_(1) {
  for (const pb::ChartInfo::State& state : chart_.states()) {
    children_.resize(std::max<std::size_t>(children_.size(), state.id() + 1));
    children_[state.parent()].push_back(&state);
  }
  for (const pb::ChartInfo::Edge& edge : chart_.edges()) {
    const bool observed = edge.id() == 0;
    if (edge.to().empty()) arrows_.push_back({edge.from(), edge.from(), label_of(edge), observed});
    for (const std::uint32_t to : edge.to()) arrows_.push_back({edge.from(), to, label_of(edge), observed});
  }
}

bool Diagram::uses_any_state() const { return std::ranges::count(arrows_, 0U, &Arrow::from) != 0; }

std::string Diagram::node(std::uint32_t state) const {
  return 's' + std::to_string(chart_.id()) + '_' + std::to_string(state);
}

std::string Diagram::label(const pb::ChartInfo::State& state) {
  if (state.kind() == pb::STATE_KIND_SHALLOW_HISTORY) return state.name() + " (H)";
  if (state.kind() == pb::STATE_KIND_DEEP_HISTORY) return state.name() + " (H*)";
  return state.name();
}

std::deque<Diagram> diagrams(Job& job) {
  const Selection selection(job);
  pb::Request request;
  pb::ChartsRequest& charts = *request.mutable_charts();
  if (job.request.range().has_end()) charts.mutable_at()->set_time(job.request.range().end());
  const pb::Reply reply = query::answer(job.view, request, job.stop);
  std::deque<Diagram> selected;
  for (const pb::ChartInfo& chart : reply.charts().charts()) {
    const ChartId id{chart.id()};
    if (selection.has(id) && !chart.states().empty())
      selected.emplace_back(chart, job.view.catalog().chart(id));
  }
  if (selected.empty())
    throw Error::not_found("there is no chart to draw: none that was asked for has a state");
  return selected;
}

}  // namespace statescope::exports
