#include <algorithm>

#include "fsm/core.hpp"

namespace statescope::detail {
namespace {

bool has(const std::vector<StateId>& states, StateId state) {
  return std::ranges::find(states, state) != states.end();
}

void add_once(std::vector<StateId>& states, StateId state) {
  if (!has(states, state)) states.push_back(state);
}

}  // namespace

void Core::add_regions(StateId parallel, Scratch& scratch) const {
  for (const StateId region : tables()[parallel].children) {
    const auto inside = [&](StateId state) { return state == region || tables().below(state, region); };
    if (std::ranges::none_of(scratch.enters, inside)) add_descendants(region, scratch);
  }
}

void Core::add_descendants(StateId state, Scratch& scratch) const {
  const Vertex& vertex = tables()[state];
  if (vertex.is_history()) {
    const auto each_remembered = [&](auto visit) {
      for (const auto& [history, remembered] : memory_.history) {
        if (history == state) visit(remembered);
      }
    };
    bool remembers = false;
    each_remembered([&](StateId remembered) {
      remembers = true;
      add_descendants(remembered, scratch);
    });
    each_remembered([&](StateId remembered) { add_ancestors(remembered, vertex.parent, scratch); });
    if (remembers) return;
  } else {
    add_once(scratch.enters, state);
    if (vertex.is_parallel()) return add_regions(state, scratch);
  }
  if (vertex.defaults.empty()) return;
  scratch.by_default.push_back(state);
  for (const StateId first : vertex.defaults) add_descendants(first, scratch);
  for (const StateId first : vertex.defaults)
    add_ancestors(first, vertex.is_history() ? vertex.parent : state, scratch);
}

void Core::add_ancestors(StateId state, StateId stop, Scratch& scratch) const {
  for (StateId above = tables()[state].parent; tables().below(above, stop); above = tables()[above].parent) {
    add_once(scratch.enters, above);
    if (tables()[above].is_parallel()) add_regions(above, scratch);
  }
}

void Core::plan_enters(Scratch& scratch) const {
  scratch.enters.clear();
  scratch.by_default.clear();
  for (const Transition& transition : scratch.transitions) {
    const std::size_t enters_before = scratch.enters.size();
    const std::size_t defaults_before = scratch.by_default.size();
    for (const StateId target : scratch.targets_of(transition)) add_descendants(target, scratch);
    for (const StateId target : scratch.targets_of(transition))
      add_ancestors(target, transition.domain, scratch);
    // A history target can lead deeper than the domain, whose own ancestors stay active.
    const auto keep_within_domain = [&](std::vector<StateId>& states, std::size_t first) {
      const auto outside = [&](StateId state) { return !tables().below(state, transition.domain); };
      states.erase(std::remove_if(states.begin() + first, states.end(), outside), states.end());
    };
    keep_within_domain(scratch.enters, enters_before);
    keep_within_domain(scratch.by_default, defaults_before);
  }
  if (scratch.enters.size() > 1)
    std::ranges::sort(scratch.enters, {}, [&](StateId state) { return tables()[state].order; });
}

void Core::remember_history(const Scratch& scratch) {
  for (const StateId left : scratch.exits) {
    for (const StateId history : tables()[left].histories) {
      std::erase_if(memory_.history, [&](const auto& entry) { return entry.first == history; });
      const bool deep = tables()[history].kind == StateKind::deep_history;
      for (std::size_t i = 0; i < memory_.active.size(); ++i) {
        const StateId state = memory_.active[i].state;
        if (deep ? is_leaf(i) && tables().below(state, left) : tables()[state].parent == left) {
          memory_.history.emplace_back(history, state);
        }
      }
    }
  }
}

// One record for each leaf that gives way to another, in document order.
void Core::record_change(const Message& message, Scratch& scratch) {
  const Tables& chart = tables();
  scratch.steps.clear();
  for (const Transition& transition : scratch.transitions) {
    StepKey key{.cause = message.cause,
                .event = message.event,
                .edge = transition.edge == nullptr ? EdgeId{} : edition_->edge_ids[transition.edge->index],
                .line = message.line,
                .file = message.file};
    const auto add = [&](StateId from, StateId to) {
      key.from = from;
      key.to = to;
      key.joined = !scratch.steps.empty();
      scratch.steps.push_back(binding_->steps.find(
          binding_->link, key, key.joined ? std::span<const GuardResult>() : scratch.guards));
      if (key.kind == Kind::transition && current_.from == root && current_.to == root) {
        current_.from = from;
        current_.to = to;
      }
    };
    scratch.gone.clear();
    scratch.came.clear();
    for (std::size_t i = 0; i < memory_.active.size(); ++i) {
      const StateId state = memory_.active[i].state;
      // A leaf that has gained children is the domain of a request for one of them.
      const bool deepens = state == transition.domain && transition.target_count != 0;
      if (is_leaf(i) && (exits(transition, state) || deepens)) scratch.gone.push_back(state);
    }
    for (const StateId state : scratch.enters) {
      if (!exits(transition, state)) continue;
      if (!scratch.came.empty() && scratch.came.back() == chart[state].parent) scratch.came.pop_back();
      scratch.came.push_back(state);
    }
    if (scratch.gone.empty() && scratch.came.empty()) {
      key.kind = Kind::handled;
      add(transition.edge == nullptr || transition.edge->from == root ? first_leaf() : transition.edge->from,
          root);
    }
    key.kept = transition.domain;
    for (std::size_t i = 0; i < std::max(scratch.gone.size(), scratch.came.size()); ++i) {
      add(i < scratch.gone.size() ? scratch.gone[i] : root, i < scratch.came.size() ? scratch.came[i] : root);
    }
  }
  current_.step = scratch.steps.front();
  write(scratch.steps, message, scratch.bids);
}

// Lets the inline path take this edge from now on, if it leads from one leaf to another, and the states
// above them that it leaves or enters do nothing but group.
void Core::cache_cell(const Message& message, const Scratch& scratch) {
  if (message.cause != Cause::event || scratch.verdicts.size() != 1 || scratch.steps.size() != 1 ||
      scratch.exits.empty() || scratch.enters.empty() || edition_->events == 0 || tables().has_eventless ||
      tables().options.several_active) {
    return;
  }
  const Edge& edge = *scratch.verdicts.front().first;
  if (edge.guard || !edge.actions.empty() || edge.stack != StackUse::none || edge.to.size() != 1 ||
      tables()[edge.to.front()].is_history()) {
    return;
  }
  const Vertex& from = tables()[scratch.exits.back()];
  const Vertex& to = tables()[scratch.enters.back()];
  const auto only_groups = [&](StateId state) {
    const Vertex& group = tables()[state];
    return group.only_groups() && (group.default_entry.empty() || !has(scratch.by_default, state));
  };
  if (!from.histories.empty() || !to.timers.empty() || to.kind != StateKind::plain ||
      !std::all_of(scratch.exits.begin(), scratch.exits.end() - 1, only_groups) ||
      !std::all_of(scratch.enters.begin(), scratch.enters.end() - 1, only_groups) ||
      std::ranges::any_of(memory_.active,
                          [&](const Stay& stay) { return tables()[stay.state].is_parallel(); })) {
    return;
  }
  const bool callbacks = !from.exit.empty() || !to.enter.empty() || !tables().transitioned.empty();
  edition_->cells[std::size_t{raw(scratch.exits.back())} * edition_->events + raw(message.event)].store(
      std::uint64_t{raw(scratch.steps.front())} << 32U | raw(scratch.enters.back()) |
          (callbacks ? cell_has_callbacks : 0),
      std::memory_order_relaxed);
}

// The records come first, so that a callback can link to them, and a crash in one leaves them written.
void Core::change(const Message& message, Scratch& scratch) {
  scratch.exits.clear();
  for (const Stay& stay : memory_.active) {
    const auto leaves_it = [&](const Transition& transition) { return exits(transition, stay.state); };
    if (std::ranges::any_of(scratch.transitions, leaves_it)) scratch.exits.push_back(stay.state);
  }
  for (const Transition& transition : scratch.transitions) {
    if (transition.edge != nullptr) use_stack(transition.edge->stack);
  }
  remember_history(scratch);
  plan_enters(scratch);
  current_.from = current_.to = root;
  const std::uint32_t life = lives_;
  record_change(message, scratch);
  // A breakpoint's hook is the game's own code.
  if (lives_ != life) return;
  cache_cell(message, scratch);

  memory_.unsettled = true;
  for (auto state = scratch.exits.rbegin(); state != scratch.exits.rend(); ++state) {
    if (!exit_state(*state)) return;
  }
  for (const Transition& transition : scratch.transitions) {
    if (transition.edge == nullptr) continue;
    // Like an exit, an action may ask for a state although its own has gone.
    current_.exiting = has(scratch.exits, transition.edge->from) ? transition.edge->from : root;
    if (!call(transition.edge->actions, transition.edge->from)) return;
  }
  current_.exiting = root;
  if (enter_states(scratch) && (current_.from != root || current_.to != root)) {
    static_cast<void>(call(tables().transitioned, root));
  }
}

bool Core::exit_state(StateId state) {
  memory_.active.erase(std::ranges::find(memory_.active, state, &Stay::state));
  current_.exiting = state;
  if (!call(tables()[state].exit, state)) return false;
  current_.exiting = root;
  if (!memory_.timers.empty())
    std::erase_if(memory_.timers, [&](const Timer& timer) { return timer.owner == state; });
  return true;
}

bool Core::enter_states(const Scratch& scratch) {
  const auto default_history_of = [&](StateId parent) {
    const auto found = std::ranges::find_if(scratch.by_default, [&](StateId each) {
      return tables()[each].is_history() && tables()[each].parent == parent;
    });
    return found == scratch.by_default.end() || call(tables()[*found].default_entry, parent);
  };
  for (const StateId state : scratch.enters) {
    const Vertex& vertex = tables()[state];
    const auto place = std::ranges::upper_bound(memory_.active, vertex.order, {},
                                                [&](const Stay& stay) { return tables()[stay.state].order; });
    memory_.active.insert(place, {state, ++memory_.stays});
    start_timers(state);
    if (!call(vertex.enter, state)) return false;
    if (has(scratch.by_default, state) && !call(vertex.default_entry, state)) return false;
    if (!vertex.histories.empty() && !default_history_of(state)) return false;
    if (vertex.kind == StateKind::final) raise_done(state);
  }
  return true;
}

bool Core::finished(StateId state) const {
  const Vertex& vertex = tables()[state];
  if (vertex.is_parallel())
    return std::ranges::all_of(vertex.children, [&](StateId region) { return finished(region); });
  return std::ranges::any_of(vertex.children, [&](StateId child) {
    return tables()[child].kind == StateKind::final && is_active(child);
  });
}

// A done event that no edge names is not raised, so it leaves no refusal.
void Core::raise_done(StateId final_state) {
  const Vertex& parent = tables()[tables()[final_state].parent];
  const Vertex& above = tables()[parent.parent];
  if (raw(parent.done) != 0) enqueue(memory_.raised, {.event = parent.done});
  if (above.is_parallel() && raw(above.done) != 0 && finished(parent.parent))
    enqueue(memory_.raised, {.event = above.done});
}

}  // namespace statescope::detail
