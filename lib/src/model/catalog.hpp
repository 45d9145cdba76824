// The definitions of one recording: charts, values and steps.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "statescope/definitions.hpp"

namespace statescope::model {

// The entry for id N is at index N - 1.
struct ChartDef {
  std::string name;
  std::vector<StateDef> states;
  std::vector<std::string> paths;
  std::vector<std::string> events;
  std::vector<EdgeDef> edges;

  [[nodiscard]] const StateDef& state(StateId id) const { return states[raw(id) - 1]; }
  [[nodiscard]] const EdgeDef& edge(EdgeId id) const { return edges[raw(id) - 1]; }
  // Empty for no state or event.
  [[nodiscard]] std::string_view path(StateId id) const {
    return raw(id) == 0 ? std::string_view() : paths[raw(id) - 1];
  }
  [[nodiscard]] std::string_view event(EventId id) const {
    return raw(id) == 0 ? std::string_view() : events[raw(id) - 1];
  }

  // Whether `inner` is `outer` or a descendant of it. Every state is within no state, the root.
  [[nodiscard]] bool within(StateId inner, StateId outer) const;
  // The nearest state that is above both, and is neither; if one is none, the parent of the other.
  [[nodiscard]] StateId above_both(StateId a, StateId b) const;

  // The state with this path, or else all whose path ends in it.
  [[nodiscard]] std::vector<StateId> find_states(std::string_view wanted) const;
  [[nodiscard]] EventId find_event(std::string_view wanted) const;
  // Sentences such as: no state "Chasee" in chart Enemy; did you mean "Chase"?
  [[nodiscard]] std::string no_such_state(std::string_view wanted) const;
  [[nodiscard]] std::string no_such_event(std::string_view wanted) const;
};

// The part of a step that `apply` reads for every record, kept small.
struct Move {
  StateId from{};
  StateId to{};
  ChartId chart{};
  Kind kind = Kind::none;
  bool joined = false;
  // A transition from one leaf to another.
  bool simple = false;
};

// Only grows. Each `add` throws Malformed, and changes nothing, if the definition breaks a limit or
// refers to something unknown.
class Catalog {
 public:
  ChartId add_chart(std::string name);
  StateId add_state(ChartId chart, StateDef state);
  EventId add_event(ChartId chart, std::string name);
  EdgeId add_edge(ChartId chart, EdgeDef edge);
  ValueId add_value(ValueDef value);
  // Fills in `kept` if it is absent.
  StepId add_step(Step step);

  // Chart 0 is the game's own, with no name and no states.
  [[nodiscard]] const ChartDef& chart(ChartId id) const { return charts_[raw(id)]; }
  [[nodiscard]] const ValueDef& value(ValueId id) const { return values_[raw(id) - 1]; }
  [[nodiscard]] const Step& step(StepId id) const { return steps_[raw(id) - 1]; }
  // Indexed by step id; entry 0 is no step.
  [[nodiscard]] std::span<const Move> moves() const noexcept { return moves_; }

  // The highest id of each.
  [[nodiscard]] std::uint32_t chart_count() const noexcept { return charts_.size() - 1; }
  [[nodiscard]] std::uint32_t value_count() const noexcept { return values_.size(); }
  [[nodiscard]] std::uint32_t step_count() const noexcept { return steps_.size(); }

 private:
  ChartDef& existing(ChartId id);

  std::vector<ChartDef> charts_{1};
  std::vector<ValueDef> values_;
  std::vector<Step> steps_;
  std::vector<Move> moves_{1};
};

// For tables that intern steps.
struct StepHash {
  [[nodiscard]] std::size_t operator()(const Step& step) const noexcept;
};

}  // namespace statescope::model
