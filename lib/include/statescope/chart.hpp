// The definition that many machines share: states, events and edges.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "statescope/state_builder.hpp"

namespace statescope {

struct ChartOptions {
  // Every transition exits up to the root and enters the whole path again. Otherwise shared ancestors stay.
  bool exit_to_root = false;
  // Machines start in no state, unless `initial` names one. Otherwise they start in the first.
  bool start_empty = false;
  // Several top-level states may be active: asking for one leaves the others alone.
  bool several_active = false;
};

// A fault that `validate` found.
struct Problem {
  enum class Type : std::uint8_t {
    unknown_target,
    unreachable,
    dead_end,
    shadowed,
    eventless_cycle,
    no_initial,
    name_clash,
  };
  Type type{};
  // What is wrong, and the fix.
  std::string message;
};

// What a chart is whatever its owner. A copy is the same chart, and machines keep theirs alive. It may
// grow while its machines run, and it never shrinks.
class STATESCOPE_API BasicChart {
 public:
  explicit BasicChart(std::string_view name, ChartOptions options = {});

  // Adds the event if it is new.
  EventId event(std::string_view name);
  // None if there is no such state, or several.
  [[nodiscard]] StateId find(std::string_view state) const;

  // It cannot see what callbacks ask for. So it looks for unreachable states and dead ends only in a chart
  // that has edges and no class states, and there it counts edges alone.
  [[nodiscard]] std::vector<Problem> validate() const;

 protected:
  [[nodiscard]] StateId add_state(std::string_view path);
  [[nodiscard]] const detail::Editor& editor() const noexcept { return editor_; }

 private:
  friend class BasicMachine;
  detail::Editor editor_;
};

// Callbacks may take an `Owner&`, or be its members. Without an Owner they take at most a Context.
template <class Owner = void>
class Chart : public BasicChart {
 public:
  using BasicChart::BasicChart;

  // Adds the state, and its ancestors, if they are new: "Move/Walk".
  StateBuilder<Owner> state(std::string_view path) { return {editor(), add_state(path)}; }

  // A state that is a class derived from State<Owner>. Each machine has its own object of it.
  template <class Class>
  StateBuilder<Owner, Class> state(std::string_view path) {
    StateBuilder<Owner, Class> builder(editor(), add_state(path));
    editor().edit(
        [&](detail::ChartSpec& chart) { Class::template describe<Class>(chart.states[raw(builder.id())]); });
    return builder;
  }

  // For edges from any state. Those of the active states come first.
  StateBuilder<Owner> any() { return {editor(), StateId{}}; }

  Chart& initial(Targets states) {
    any().initial(std::move(states));
    return *this;
  }

  // Called after each transition, with Context::from and to.
  template <class F>
  Chart& on_transition(F observer) {
    editor().edit([&](detail::ChartSpec& chart) {
      chart.transitioned.push_back(detail::adapt<Owner, void, void>(std::move(observer)));
    });
    return *this;
  }
};

}  // namespace statescope
