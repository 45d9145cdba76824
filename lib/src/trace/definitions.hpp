// The game's catalog: written by any thread, never dropped, and read back as Catalog messages.
#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/catalog.hpp"
#include "trace/spool.hpp"

namespace statescope::trace {

// Repairs every name. A definition that the catalog refuses, such as a state nested too deep, throws
// model::Malformed.
class Definitions {
 public:
  explicit Definitions(Spool& spool) : log_(spool, PageKind::definitions, page_unit) {}

  ChartId add_chart(std::string_view name);
  StateId add_state(ChartId chart, StateDef state);
  EventId add_event(ChartId chart, std::string_view name);
  EdgeId add_edge(ChartId chart, EdgeDef edge);
  ValueId add_value(ValueDef value);
  StepId intern(Step step);

  // Calls `reader(catalog)` while no other thread changes it.
  template <class Reader>
  auto read(Reader reader) const {
    const std::lock_guard lock(mutex_);
    return reader(catalog_);
  }

  // One message with the definitions from number `next` on, which is moved past them. Empty if there
  // are none; call it until then.
  [[nodiscard]] std::string message_from(std::size_t& next) const;

 private:
  mutable std::mutex mutex_;
  model::Catalog catalog_;
  std::unordered_map<Step, StepId, model::StepHash> steps_;
  Log log_;
  std::vector<std::string_view> encoded_;
};

}  // namespace statescope::trace
