// A chart as it was declared. The builders fill these in, and the engine compiles them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "statescope/context.hpp"
#include "statescope/track.hpp"

namespace statescope::detail {

using Hooks = std::vector<Context::Callback>;

// The object of a class that stands for a state.
class StateObject {
 public:
  virtual ~StateObject() = default;
  // Once, before the machine first starts.
  virtual void ready() {}

 protected:
  [[nodiscard]] Context context() const noexcept { return {*core_, id_}; }

 private:
  friend class Core;
  Core* core_ = nullptr;
  StateId id_{};
};

[[nodiscard]] STATESCOPE_API StateObject& object_of(const Context& context);

enum class StackUse : std::uint8_t { none, push, pop };

struct EdgeSpec {
  // None for an edge from any state.
  StateId from{};
  EventId event{};
  // A timer's length, which clients may tune.
  std::shared_ptr<std::atomic<std::chrono::nanoseconds>> after{};
  std::vector<std::string> targets{};
  std::string guard_name{};
  std::function<bool(Context&)> guard{};
  Hooks actions{};
  bool internal = false;
  Reenter reenter = Reenter::no;
  StackUse stack = StackUse::none;
};

struct StateSpec {
  StateId parent{};
  std::string name;
  std::string path;
  // The same, for as long as the chart lives.
  std::string_view lasting_path;
  StateKind kind = StateKind::plain;
  // Its default descendants; for a history state, where it leads before its parent was ever left.
  std::vector<std::string> initial;
  std::vector<EventId> deferred;
  Micros limit{};
  bool resting = false;
  Hooks enter, default_entry, exit, update, physics_update, input;
  const void* type = nullptr;
  std::function<std::unique_ptr<StateObject>()> make_object;
};

// Each state's bid for an event that no edge takes, in the order that settles ties.
using Bidding = std::function<void(Context&, std::vector<Bid>&)>;

struct ChartSpec {
  // Indexed by id. State 0 is the root, and event 0 is none.
  std::vector<StateSpec> states{1};
  std::vector<std::string> events{1};
  std::vector<EdgeSpec> edges;
  Hooks transitioned;
  Bidding bidding;
};

// Makes a Context::Callback, or a guard, of a function or member that takes some of these, in this order:
// the state's object or the owner, and then the Context or an update's length in seconds.
template <class Owner, class Class, class Out, class F>
std::function<Out(Context&)> adapt(F f) {
  return [f = std::move(f)](Context& context) mutable -> Out {
    const auto call = [&](auto&... self) -> Out {
      if constexpr (std::is_invocable_v<F&, decltype(self)..., Context&>) {
        return static_cast<Out>(std::invoke(f, self..., context));
      } else if constexpr (std::is_invocable_v<F&, decltype(self)..., double>) {
        return static_cast<Out>(std::invoke(f, self..., context.dt()));
      } else {
        return static_cast<Out>(std::invoke(f, self...));
      }
    };
    constexpr auto takes = []<class Self>(std::type_identity<Self>) {
      if constexpr (std::is_void_v<Self>) {
        return false;
      } else {
        return std::is_invocable_v<F&, Self&> || std::is_invocable_v<F&, Self&, Context&> ||
               std::is_invocable_v<F&, Self&, double>;
      }
    };
    if constexpr (takes(std::type_identity<Owner>())) {
      return call(*static_cast<Owner*>(context.owner()));
    } else if constexpr (takes(std::type_identity<Class>())) {
      return call(static_cast<Class&>(object_of(context)));
    } else {
      return call();
    }
  };
}

}  // namespace statescope::detail
