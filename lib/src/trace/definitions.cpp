#include "trace/definitions.hpp"

#include <utility>

#include "model/catalog_wire.hpp"
#include "model/names.hpp"

namespace statescope::trace {

using model::repaired;

ChartId Definitions::add_chart(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const ChartId id = catalog_.add_chart(repaired(name));
  encoded_.push_back(log_.append(model::encode_chart(catalog_, id)));
  return id;
}

StateId Definitions::add_state(ChartId chart, StateDef state) {
  state.name = repaired(state.name);
  const std::lock_guard lock(mutex_);
  const StateId id = catalog_.add_state(chart, std::move(state));
  encoded_.push_back(log_.append(model::encode_state(catalog_, chart, id)));
  return id;
}

EventId Definitions::add_event(ChartId chart, std::string_view name) {
  const std::lock_guard lock(mutex_);
  const EventId id = catalog_.add_event(chart, repaired(name));
  encoded_.push_back(log_.append(model::encode_event(catalog_, chart, id)));
  return id;
}

EdgeId Definitions::add_edge(ChartId chart, EdgeDef edge) {
  edge.guard = repaired(edge.guard);
  const std::lock_guard lock(mutex_);
  const EdgeId id = catalog_.add_edge(chart, std::move(edge));
  encoded_.push_back(log_.append(model::encode_edge(catalog_, chart, id)));
  return id;
}

ValueId Definitions::add_value(ValueDef value) {
  value.name = repaired(value.name);
  for (auto& choice : value.choices) choice = repaired(choice);
  const std::lock_guard lock(mutex_);
  const ValueId id = catalog_.add_value(std::move(value));
  encoded_.push_back(log_.append(model::encode_value_def(catalog_, id)));
  return id;
}

StepId Definitions::intern(Step step) {
  const std::lock_guard lock(mutex_);
  if (const auto known = steps_.find(step); known != steps_.end()) return known->second;
  Step valid = step;
  valid.file = repaired(step.file);
  const StepId id = catalog_.add_step(std::move(valid));
  encoded_.push_back(log_.append(model::encode_step(catalog_, id)));
  steps_.emplace(std::move(step), id);
  return id;
}

std::string Definitions::message_from(std::size_t& next) const {
  const std::lock_guard lock(mutex_);
  std::string message;
  while (next < encoded_.size() && message.size() < model::max_message_bytes / 4) message += encoded_[next++];
  return message;
}

}  // namespace statescope::trace
