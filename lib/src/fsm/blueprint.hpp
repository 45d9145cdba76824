// A chart's declarations, and their compiled form in each scope that uses it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "fsm/tables.hpp"
#include "report/step_cache.hpp"
#include "statescope/detail/cells.hpp"

namespace statescope::detail {

// One version of a chart in one scope.
struct Edition : Cells {
  std::shared_ptr<const Tables> tables;
  // The catalog's id of each declared edge; none while its target is unknown.
  std::vector<EdgeId> edge_ids;
  std::vector<Cell> cells;
  // A machine's inline path reads the latest edition, whichever its core holds. So each keeps the next
  // alive, and one is freed when every core has moved past it.
  std::shared_ptr<Edition> next;

  ~Edition() {
    while (next != nullptr && next.use_count() == 1) next = std::shared_ptr(std::move(next->next));
  }
};

// One chart in one scope.
struct Binding {
  explicit Binding(ChartLink chart_link) : link(std::move(chart_link)) {}

  ChartLink link;
  StepCache steps;
  // The latest edition, or an empty table while the chart has changes that it lacks.
  std::atomic<const Cells*> cells{nullptr};
  std::shared_ptr<Edition> latest;
};

// Thread-safe.
class Blueprint {
 public:
  Blueprint(std::string_view name, ChartOptions options) : name_(name), options_(options) {}

  void edit(const std::function<void(ChartSpec&)>& change);
  // These two add what is new. `added` tells whether the state was.
  StateId state(std::string_view path, bool* added = nullptr);
  EventId event(std::string_view name);

  [[nodiscard]] std::shared_ptr<const Tables> tables();
  // Names that differ from an earlier one only by case, as sentences.
  [[nodiscard]] std::vector<std::string> clashes();

  [[nodiscard]] std::shared_ptr<Binding> bind(Scope& scope);
  // Tells the binding's scope what the chart has gained.
  [[nodiscard]] std::shared_ptr<Edition> publish(Binding& binding);

 private:
  void changed();
  void note_clash(const std::string& known, std::string_view spelt);

  const std::string name_;
  const ChartOptions options_;
  std::recursive_mutex mutex_;
  ChartSpec spec_;
  Names<StateId> state_ids_;
  Names<EventId> event_ids_;
  std::vector<std::string> clashes_;
  std::size_t clashes_logged_ = 0;
  std::shared_ptr<const Tables> tables_;
  std::vector<std::shared_ptr<Binding>> bindings_;
};

}  // namespace statescope::detail
