// The parts of a ChartLink and of a Track that the fast path does not need.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/records.hpp"
#include "statescope/track.hpp"
#include "trace/lanes.hpp"

namespace statescope::detail {

// A value of a chart's machines, or one of its timers.
struct ValueEntry {
  ValueDef def;
  StepId step{};
  std::function<void(Duration)> set_timer{};
};

struct ChartEntry {
  ChartEntry(std::shared_ptr<Hub> owner, std::string_view name);

  [[nodiscard]] StepId intern(Step step) const;
  // Machines that expose the same definition share its entry.
  const ValueEntry& add_value(ValueDef def, std::function<void(Duration)> set_timer = {});

  const std::shared_ptr<Hub> hub;
  const ChartId id;
  const StepId ended;

  std::mutex mutex;
  std::deque<ValueEntry> values;
};

// One exposed value of one machine.
struct Sample {
  [[nodiscard]] Value get() const { return getter(variable); }
  [[nodiscard]] bool set(const Value& value) const { return setter(variable, value); }

  void* variable = nullptr;
  std::function<Value(void*)> getter;
  // As last recorded in this life.
  Value last;
  const ValueEntry* entry = nullptr;
  std::function<bool(void*, const Value&)> setter;
};

// Who paused a machine. The game's own pause is the only one that outlasts the server.
enum class Pause : std::uint8_t { none, game, remote };

struct Node {
  // Whichever of the two places holds it.
  [[nodiscard]] std::uint64_t& ticket() noexcept {
    return track->ticket_ == never ? parked_ticket : track->ticket_;
  }
  [[nodiscard]] model::Slot slot() const noexcept { return track->slot_; }
  [[nodiscard]] bool live() const noexcept { return slot() != 0; }
  [[nodiscard]] Hub& hub() const noexcept { return *chart->hub; }

  // Turns the fast path on or off, as `values` and `pause` require.
  void update_fast_path() noexcept;

  // Writes one change, with no values and no breakpoints.
  void append(std::span<const StepId> steps, const Extra& extra = {});
  void append(Step step, const Extra& extra = {});
  // Records each value that changed.
  void record_values(std::string_view by = {});
  [[nodiscard]] Sample* find_value(std::string_view wanted);

  // Records it. False if that is how it was already.
  bool set_pause(Pause now);

  std::shared_ptr<ChartEntry> chart;
  Track* track = nullptr;
  std::vector<Sample> values;
  std::uint64_t parked_ticket = 0;
  Subject* subject = nullptr;
  MachineId id{};
  Supports supports;
  Pause pause = Pause::none;
  std::string name;
  // While muted: each leaf that was last recorded, and the one that has taken its place.
  std::vector<std::pair<StateId, StateId>> muted_changes;
};

}  // namespace statescope::detail
