// The style with a class for each state.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "statescope/machine.hpp"

namespace statescope {

namespace detail {
[[nodiscard]] STATESCOPE_API BasicMachine& machine_of(const Context& context);
// None if the chart has no state of that class.
[[nodiscard]] STATESCOPE_API StateId state_of_type(const Context& context, const void* type);
}  // namespace detail

// Derive from it, override the hooks that you need, and add it with `chart.state<Class>("Name")`. The
// object lives as long as its machine. Its constructor cannot reach the machine yet; `ready` can.
template <class Owner = void>
class State : public detail::StateObject {
 public:
  virtual void enter() {}
  virtual void exit() {}
  virtual void update(double /*seconds*/) {}
  virtual void physics_update(double /*seconds*/) {}
  virtual void input(const Payload& /*input*/) {}

  template <class Class>
  static void describe(detail::StateSpec& state) {
    static constexpr auto self = [](Context& context) -> State& {
      return static_cast<State&>(detail::object_of(context));
    };
    state.type = &detail::type_tag<Class>;
    state.make_object = [] { return std::make_unique<Class>(); };
    state.enter.emplace_back([](Context& context) { self(context).enter(); });
    state.exit.emplace_back([](Context& context) { self(context).exit(); });
    state.update.emplace_back([](Context& context) { self(context).update(context.dt()); });
    state.physics_update.emplace_back([](Context& context) { self(context).physics_update(context.dt()); });
    state.input.emplace_back([](Context& context) { self(context).input(context.payload()); });
  }

 protected:
  [[nodiscard]] decltype(auto) owner() const { return *static_cast<Owner*>(context().owner()); }
  [[nodiscard]] BasicMachine& machine() const { return detail::machine_of(context()); }

  // Asks for a state, by name or by class. Once this state has exited, it is refused as stale: to go
  // somewhere regardless, call machine().force.
  void go(StateRef state, Reenter reenter = Reenter::no, Site site = Site::current()) {
    context().go(state, reenter, site);
  }
  template <class Class>
  void go(Reenter reenter = Reenter::no, Site site = Site::current()) {
    go(detail::state_of_type(context(), &detail::type_tag<Class>), reenter, site);
  }

  // A timer that stops when this state exits.
  void after(Duration delay, std::function<void()> callback) {
    context().after(delay, [callback = std::move(callback)](Context&) { callback(); });
  }
};

}  // namespace statescope
