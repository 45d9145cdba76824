#include <utility>

#include "model/limits.hpp"
#include "report/hub.hpp"
#include "statescope/track.hpp"

namespace statescope {

ChartLink::ChartLink(Scope& scope, std::string_view name)
    : entry_(std::make_shared<detail::ChartEntry>(scope.hub_, name)) {}

bool ChartLink::belongs_to(const Scope& scope) const noexcept { return entry_->hub == scope.hub_; }

bool ChartLink::recording() const noexcept { return !entry_->hub->lanes().closed(); }

StateId ChartLink::add_state(StateDef state) {
  detail::Hub& hub = *entry_->hub;
  state.added = hub.lanes().clock().now().time;
  try {
    return hub.definitions().add_state(entry_->id, state);
  } catch (const model::Malformed& fault) {
    // The ids of later states must still be the caller's.
    log(std::string(fault.what()) + "; \"" + state.name + "\" is recorded at the top");
    state.parent = {};
    return hub.definitions().add_state(entry_->id, std::move(state));
  }
}

EventId ChartLink::add_event(std::string_view name) {
  return entry_->hub->definitions().add_event(entry_->id, name);
}

EdgeId ChartLink::add_edge(EdgeDef edge) {
  return entry_->hub->definitions().add_edge(entry_->id, std::move(edge));
}

void ChartLink::add_timer(EdgeId edge, std::string_view name, std::function<void(Duration)> set_length) {
  entry_->add_value({.name = std::string(name), .tunable = true, .min = 0.001, .max = 1e6, .edge = edge},
                    std::move(set_length));
}

StepId ChartLink::intern(Step step) { return entry_->intern(std::move(step)); }

void ChartLink::log(std::string_view line) const { entry_->hub->log(line, true); }

}  // namespace statescope
