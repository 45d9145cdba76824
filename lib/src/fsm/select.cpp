#include <algorithm>

#include "fsm/core.hpp"

namespace statescope::detail {
namespace {

constexpr std::ptrdiff_t max_stack_entries = 256;

}  // namespace

void Core::select(std::vector<const Edge*> Vertex::* edges, EventId event, Scratch& scratch) {
  const std::uint32_t life = lives_;
  const auto search_from = [&](StateId state) {
    for (;; state = tables()[state].parent) {
      for (const Edge* edge : tables()[state].*edges) {
        if (edge->event == event && (try_edge(*edge, scratch) || lives_ != life)) return;
      }
      if (state == root) return;
    }
  };
  if (memory_.active.empty()) search_from(root);
  for (std::size_t i = 0; i < memory_.active.size() && lives_ == life; ++i) {
    if (is_leaf(i)) search_from(memory_.active[i].state);
  }
}

// An edge that several regions reach is judged once.
bool Core::try_edge(const Edge& edge, Scratch& scratch) {
  const auto judged = std::ranges::find(scratch.verdicts, &edge, &std::pair<const Edge*, bool>::first);
  if (judged != scratch.verdicts.end()) return judged->second;
  const auto verdict = [&](Reason refusal) {
    scratch.verdicts.emplace_back(&edge, refusal == Reason::none);
    if (refusal != Reason::none && scratch.refusal != Reason::guards_refused) {
      scratch.refusal = refusal;
      scratch.refused = refusal == Reason::guards_refused ? nullptr : &edge;
    }
    return refusal == Reason::none;
  };

  if (!edge.unknown_target.empty()) return verdict(Reason::unknown_state);
  if (edge.stack == StackUse::pop && memory_.stack.empty()) return verdict(Reason::no_transition);
  if (edge.stack == StackUse::push && std::ranges::count(memory_.stack, root) >= max_stack_entries) {
    return verdict(Reason::queue_full);
  }
  if (edge.from == root && edge.reenter == Reenter::no && !edge.to.empty() &&
      std::ranges::all_of(edge.to, [&](StateId target) { return is_active(target); })) {
    return verdict(Reason::already_there);
  }
  if (edge.guard) {
    const std::uint32_t life = lives_;
    Context context(*this, edge.from);
    const bool passed = edge.guard(context);
    if (lives_ != life) return false;
    scratch.guards.push_back({edition_->edge_ids[edge.index], passed});
    if (!passed) return verdict(Reason::guards_refused);
  }
  admit(aim(&edge, edge.stack == StackUse::pop ? top_of_stack() : edge.to, scratch), scratch);
  return verdict(Reason::none);
}

void Core::add_effective(StateId target, std::vector<StateId>& into) const {
  if (!tables()[target].is_history()) return into.push_back(target);
  const std::size_t before = into.size();
  for (const auto& [history, state] : memory_.history) {
    if (history == target) into.push_back(state);
  }
  if (into.size() != before) return;
  for (const StateId fallback : tables()[target].defaults) add_effective(fallback, into);
}

// Works out the domain. A declared edge has SCXML's. A request, or an edge from any state, keeps every
// active ancestor of its targets.
Transition Core::aim(const Edge* edge, std::span<const StateId> targets, Scratch& scratch) const {
  const Tables& chart = tables();
  Transition transition{.edge = edge,
                        .moves = edge == nullptr || !targets.empty() || edge->stack == StackUse::pop,
                        .first_target = static_cast<std::uint32_t>(scratch.targets.size()),
                        .target_count = static_cast<std::uint32_t>(targets.size())};
  scratch.targets.insert(scratch.targets.end(), targets.begin(), targets.end());
  if (targets.empty()) return transition;
  std::vector<StateId>& effective = scratch.gone;
  effective.clear();
  for (const StateId target : targets) add_effective(target, effective);
  if (effective.empty()) effective.push_back(targets.front());

  const bool declared = edge != nullptr && edge->from != root && edge->stack != StackUse::pop;
  StateId domain = chart[declared ? edge->from : effective.front()].parent;
  if (declared && edge->internal) domain = edge->from;
  while (domain != root && (chart.options.exit_to_root || chart[domain].is_parallel() ||
                            !chart.all_below(effective, domain) || !is_active(domain))) {
    domain = chart[domain].parent;
  }
  transition.domain = domain;
  if (domain == root && chart.options.several_active && !declared) {
    for (transition.only = effective.front(); chart[transition.only].parent != root;) {
      transition.only = chart[transition.only].parent;
    }
  }
  return transition;
}

bool Core::exits(const Transition& transition, StateId state) const noexcept {
  if (transition.only != root) return state == transition.only || tables().below(state, transition.only);
  return transition.moves && tables().below(state, transition.domain);
}

// Of two transitions that would exit the same state, the one from a descendant wins, or else the earlier.
void Core::admit(const Transition& transition, Scratch& scratch) const {
  const auto conflicts = [&](const Transition& other) {
    return std::ranges::any_of(memory_.active, [&](const Stay& stay) {
      return exits(transition, stay.state) && exits(other, stay.state);
    });
  };
  for (const Transition& earlier : scratch.transitions) {
    if (conflicts(earlier) && !tables().below(transition.edge->from, earlier.edge->from)) return;
  }
  std::erase_if(scratch.transitions, conflicts);
  scratch.transitions.push_back(transition);
}

std::span<const StateId> Core::top_of_stack() const {
  const auto& stack = memory_.stack;
  const auto first = std::find(stack.rbegin() + 1, stack.rend(), root).base();
  return {first, stack.end() - 1};
}

Reason Core::use_stack(StackUse use) {
  auto& stack = memory_.stack;
  if (use == StackUse::pop && !stack.empty()) stack.resize(stack.size() - 1 - top_of_stack().size());
  if (use != StackUse::push) return Reason::none;
  if (std::ranges::count(stack, root) >= max_stack_entries) return Reason::queue_full;
  for (std::size_t i = 0; i < memory_.active.size(); ++i) {
    if (is_leaf(i)) stack.push_back(memory_.active[i].state);
  }
  stack.push_back(root);
  return Reason::none;
}

}  // namespace statescope::detail
