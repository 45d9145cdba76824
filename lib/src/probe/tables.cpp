#include "probe/tables.hpp"

#include <algorithm>

#include "model/names.hpp"

namespace statescope::detail {

ProbeTables::ProbeTables(Scope& scope, std::string_view name, const ProbeChart::Shape& shape)
    : link_(scope, name), chart_(catalog_.add_chart(model::repaired(name))) {
  has_regions_ = !shape.parallel.empty();
  for (const auto& path : shape.parallel) shaped_[model::lower_case(path)].kind = StateKind::parallel;
  for (const auto& path : shape.resting) shaped_[model::lower_case(path)].resting = true;
  for (const auto& [path, limit] : shape.limits) {
    shaped_[model::lower_case(path)].limit = std::chrono::ceil<Micros>(limit);
  }
  for (const auto& path : shape.states) listed_.push_back(state(path));
  for (const auto& each : shape.events) static_cast<void>(event(each));
}

StateId ProbeTables::state(std::string_view path) {
  const std::lock_guard lock(mutex_);
  if (const auto known = states_.find(path); known != states_.end()) return known->second;
  return states_[std::string(path)] = state_locked(path);
}

StateId ProbeTables::state_locked(std::string_view path) {
  StateId parent{};
  for (std::size_t start = 0, depth = 1;; ++depth) {
    const std::size_t slash = depth == model::max_depth ? std::string_view::npos : path.find('/', start);
    const std::string lowered = model::lower_case(path.substr(0, slash));
    auto known = states_.find(lowered);
    if (known == states_.end()) {
      StateDef def = shaped_.contains(lowered) ? shaped_[lowered] : StateDef{};
      def.parent = parent;
      def.name = model::repaired(path.substr(start, slash - start));
      catalog_.add_state(chart_, def);
      known = states_.emplace(lowered, link_.add_state(def)).first;
    }
    parent = known->second;
    if (slash == std::string_view::npos) return parent;
    start = slash + 1;
  }
}

std::optional<std::size_t> ProbeTables::index_of(StateId state) const {
  const auto found = std::ranges::find(listed_, state);
  if (found == listed_.end()) return std::nullopt;
  return found - listed_.begin();
}

EventId ProbeTables::event(std::string_view name) {
  if (name.empty()) return {};
  const std::lock_guard lock(mutex_);
  if (const auto known = events_.find(name); known != events_.end()) return known->second;
  std::string valid = model::repaired(name);
  EventId id = catalog_.chart(chart_).find_event(valid);
  if (raw(id) == 0) {
    id = link_.add_event(valid);
    catalog_.add_event(chart_, std::move(valid));
  }
  return events_[std::string(name)] = id;
}

bool ProbeTables::in_different_regions(StateId a, StateId b) {
  return read([&](const model::ChartDef& chart) {
    const StateId above = chart.above_both(a, b);
    return raw(above) != 0 && chart.state(above).kind == StateKind::parallel && !chart.within(a, b) &&
           !chart.within(b, a);
  });
}

}  // namespace statescope::detail
