// The states, events and steps of a ProbeChart, learned as probes report them.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/catalog.hpp"
#include "report/step_cache.hpp"
#include "statescope/probe.hpp"
#include "statescope/track.hpp"

namespace statescope::detail {

// Thread-safe. A numbered state and a step that was seen before are found without a lock.
class ProbeTables {
 public:
  ProbeTables(Scope& scope, std::string_view name, const ProbeChart::Shape& shape);

  [[nodiscard]] ChartLink& link() noexcept { return link_; }
  [[nodiscard]] bool has_regions() const noexcept { return has_regions_; }

  [[nodiscard]] StateId state(std::string_view path);
  // One past the list is named by its number.
  [[nodiscard]] StateId state(std::size_t index) {
    return index < listed_.size() ? listed_[index] : state(std::to_string(index));
  }
  [[nodiscard]] std::optional<std::size_t> index_of(StateId state) const;
  [[nodiscard]] EventId event(std::string_view name);
  [[nodiscard]] StepId step(const StepKey& key) { return steps_.find(link_, key); }

  // Whether the two can be active together.
  [[nodiscard]] bool in_different_regions(StateId a, StateId b);

  template <class Reader>
  auto read(Reader reader) {
    const std::lock_guard lock(mutex_);
    return reader(catalog_.chart(chart_));
  }

 private:
  StateId state_locked(std::string_view path);

  ChartLink link_;
  // What the shape says of states, by their paths in lower case.
  std::map<std::string, StateDef, std::less<>> shaped_;
  bool has_regions_ = false;
  std::vector<StateId> listed_;
  StepCache steps_;

  std::mutex mutex_;
  model::Catalog catalog_;
  ChartId chart_;
  // By each spelling that was reported.
  std::map<std::string, StateId, std::less<>> states_;
  std::map<std::string, EventId, std::less<>> events_;
};

}  // namespace statescope::detail
