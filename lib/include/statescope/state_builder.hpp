// Declares one state of a chart: its kind, its callbacks and its edges.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "statescope/detail/spec.hpp"

namespace statescope {

// No state, one, or several in parallel regions. A name is looked for among the source's siblings, then
// those of its ancestors, then as the end of any path. It may be declared later.
struct Targets {
  Targets() = default;
  template <detail::Text T>
  Targets(const T& name) : names{std::string(name)} {}
  Targets(std::initializer_list<std::string> several) : names(several) {}
  Targets(std::vector<std::string> several) : names(std::move(several)) {}

  std::vector<std::string> names;
};

namespace detail {

class STATESCOPE_API Editor {
 public:
  explicit Editor(std::shared_ptr<Blueprint> blueprint) : blueprint_(std::move(blueprint)) {}

  // Machines see the change from their next step on.
  void edit(const std::function<void(ChartSpec&)>& change) const;
  [[nodiscard]] EventId event(EventRef event) const;
  // The event that a state raises when it has finished.
  [[nodiscard]] EventId done_event(StateId state) const;
  [[nodiscard]] const std::shared_ptr<Blueprint>& blueprint() const noexcept { return blueprint_; }

 private:
  std::shared_ptr<Blueprint> blueprint_;
};

}  // namespace detail

// A callback is a function, lambda or member. It may take the owner (or the object of a class state)
// first, and then a Context& or, in an update, the seconds that passed. Callbacks must not throw.
template <class Owner, class Class = void>
class StateBuilder {
 public:
  StateBuilder(detail::Editor editor, StateId id) : editor_(std::move(editor)), id_(id) {}

  [[nodiscard]] StateId id() const noexcept { return id_; }

  // Its children are regions, all active together.
  StateBuilder& parallel() { return set_kind(StateKind::parallel); }
  // Entering it finishes its parent: see `on_done`.
  StateBuilder& final() { return set_kind(StateKind::final); }
  // An edge to it leads to the child, or the leaves, that its parent last had.
  StateBuilder& shallow_history() { return set_kind(StateKind::shallow_history); }
  StateBuilder& deep_history() { return set_kind(StateKind::deep_history); }
  // Its default descendants, in place of its first child; or a history state's default.
  StateBuilder& initial(Targets states) {
    return edit([&](detail::StateSpec& state) { state.initial = std::move(states.names); });
  }
  // While it is active, the event is kept for a later state, unless an edge takes it.
  StateBuilder& defer(EventRef event) {
    return edit([id = editor_.event(event)](detail::StateSpec& state) { state.deferred.push_back(id); });
  }
  // A stay longer than this is reported as a finding; one in a resting state never is.
  StateBuilder& limit(Duration longest) {
    return edit([&](detail::StateSpec& state) { state.limit = std::chrono::round<Micros>(longest); });
  }
  StateBuilder& resting() {
    return edit([](detail::StateSpec& state) { state.resting = true; });
  }

  template <class F>
  StateBuilder& on_enter(F hook) {
    return add(&detail::StateSpec::enter, std::move(hook));
  }
  // After its enter, when no child was named: SCXML's content of <initial>.
  template <class F>
  StateBuilder& on_default_entry(F hook) {
    return add(&detail::StateSpec::default_entry, std::move(hook));
  }
  template <class F>
  StateBuilder& on_exit(F hook) {
    return add(&detail::StateSpec::exit, std::move(hook));
  }
  template <class F>
  StateBuilder& on_update(F hook) {
    return add(&detail::StateSpec::update, std::move(hook));
  }
  template <class F>
  StateBuilder& on_physics_update(F hook) {
    return add(&detail::StateSpec::physics_update, std::move(hook));
  }
  template <class F>
  StateBuilder& on_input(F hook) {
    return add(&detail::StateSpec::input, std::move(hook));
  }

  // Each of these adds an edge. Of a state's edges, the first that its guard allows is taken.
  StateBuilder& on(EventRef event, Targets to = {}) {
    return add_edge({.event = editor_.event(event)}, std::move(to));
  }
  StateBuilder& after(Duration delay, Targets to = {}) {
    return add_edge({.after = std::make_shared<std::atomic<std::chrono::nanoseconds>>(delay)}, std::move(to));
  }
  // Tried after every change and in every update.
  StateBuilder& always(Targets to) { return add_edge({}, std::move(to)); }
  // When its child, or each of its regions, has reached a final state.
  StateBuilder& on_done(Targets to) { return on(editor_.done_event(id_), std::move(to)); }

  // Each of these changes the edge that was added last.
  template <class F>
  StateBuilder& when(std::string_view name, F guard) {
    return edit_edge([&](detail::EdgeSpec& edge) {
      edge.guard_name = name;
      edge.guard = detail::adapt<Owner, Class, bool>(std::move(guard));
    });
  }
  // Runs between the exits and the enters.
  template <class F>
  StateBuilder& then(F action) {
    return edit_edge([&](detail::EdgeSpec& edge) {
      edge.actions.push_back(detail::adapt<Owner, Class, void>(std::move(action)));
    });
  }
  // An edge to a descendant leaves its source active.
  StateBuilder& internal() {
    return edit_edge([](detail::EdgeSpec& edge) { edge.internal = true; });
  }
  // An edge from any state exits and enters a target that is active.
  StateBuilder& reenter() {
    return edit_edge([](detail::EdgeSpec& edge) { edge.reenter = Reenter::yes; });
  }
  // Keeps the current leaves on a stack; an edge with no target that pops leads back to them.
  StateBuilder& push() {
    return edit_edge([](detail::EdgeSpec& edge) { edge.stack = detail::StackUse::push; });
  }
  StateBuilder& pop() {
    return edit_edge([](detail::EdgeSpec& edge) { edge.stack = detail::StackUse::pop; });
  }

 private:
  template <class Change>
  StateBuilder& edit(Change change) {
    editor_.edit([&](detail::ChartSpec& chart) { change(chart.states[raw(id_)]); });
    return *this;
  }
  template <class Change>
  StateBuilder& edit_edge(Change change) {
    if (edge_) editor_.edit([&](detail::ChartSpec& chart) { change(chart.edges[*edge_]); });
    return *this;
  }
  StateBuilder& set_kind(StateKind kind) {
    return raw(id_) == 0 ? *this : edit([&](detail::StateSpec& state) { state.kind = kind; });
  }
  template <class F>
  StateBuilder& add(detail::Hooks detail::StateSpec::* hooks, F hook) {
    return edit([&](detail::StateSpec& state) {
      (state.*hooks).push_back(detail::adapt<Owner, Class, void>(std::move(hook)));
    });
  }
  StateBuilder& add_edge(detail::EdgeSpec edge, Targets to) {
    edge.from = id_;
    edge.targets = std::move(to.names);
    editor_.edit([&](detail::ChartSpec& chart) {
      edge_ = chart.edges.size();
      chart.edges.push_back(std::move(edge));
    });
    return *this;
  }

  detail::Editor editor_;
  StateId id_;
  std::optional<std::size_t> edge_;
};

}  // namespace statescope
