#include "statescope/coordinator.hpp"

#include <algorithm>

#include "fsm/core.hpp"

namespace statescope {

Bidder::~Bidder() {
  // What derives from this is already gone.
  entered_ = false;
  if (coordinator_ != nullptr) coordinator_->remove(*this);
}

CoordinatorChart::CoordinatorChart(std::string_view name, const Options& options)
    : Chart(name, {.start_empty = true, .several_active = options.several_active}),
      start_up_(options.start_up) {
  for (const std::string& trigger : options.triggers) event(trigger);
  editor().edit([](detail::ChartSpec& chart) {
    chart.bidding = [](Context& context, std::vector<Bid>& bids) {
      const auto& states = static_cast<Coordinator*>(context.owner())->states_;
      // By index, since a state may register another as it bids.
      for (std::size_t i = 0; context.owner() != nullptr && i < states.size(); ++i) {
        Bidder& state = *states[i];
        const StateId id = context.core().tables().find(StateRef(state.id_));
        if (!state.enabled || raw(id) == 0 || context.in(id)) continue;
        bids.push_back({id, state.bid(context.event(), context.payload())});
      }
    };
  });
}

Coordinator::Coordinator(Scope& scope, const CoordinatorChart& chart, std::string_view name)
    : BasicMachine(scope, chart, this, sizeof *this, name), chart_(chart) {
  core().set_style({.offers = [this](StateId state) { return find(state) != nullptr; },
                    .on_started = [this] { enter_start_up(); },
                    .on_restored =
                        [this] {
                          for (Bidder* state : states_) state->entered_ = in(state->id_);
                        }});
  start();
}

Coordinator::~Coordinator() {
  stop();
  *alive_ = false;
  for (Bidder* state : states_) state->coordinator_ = nullptr;
}

Bidder* Coordinator::find(StateId id) const noexcept {
  const auto found = std::ranges::find(states_, id, &Bidder::id_);
  return found == states_.end() ? nullptr : *found;
}

bool Coordinator::add(Bidder& state) {
  if (state.coordinator_ != nullptr) return false;
  bool added = false;
  const std::string name = state.name();
  const StateId id = chart_.editor().blueprint()->state(state.name(), &added);
  if (find(id) != nullptr) return false;
  if (added) {
    StateBuilder<Coordinator>(chart_.editor(), id)
        .on_enter([id](Coordinator& self, Context& context) {
          Bidder* const entered = self.find(id);
          if (entered == nullptr) return;
          entered->entered_ = true;
          entered->enter(context.event(), context.payload());
          if (context.owner() != nullptr && self.on_entered && self.find(id) == entered)
            self.on_entered(*entered);
        })
        .on_exit([id](Coordinator& self) {
          if (Bidder* const left = self.find(id)) self.exit(*left);
        })
        .on_update([id](Coordinator& self, double seconds) {
          if (Bidder* const current = self.find(id)) current->update(seconds);
        });
  }
  state.coordinator_ = this;
  state.id_ = id;
  states_.push_back(&state);
  const std::shared_ptr<bool> alive = alive_;
  if (on_registered) on_registered(state);
  if (*alive && model::same_name(name, chart_.start_up_)) enter_start_up();
  return true;
}

void Coordinator::enter_start_up() {
  if (raw(leaf()) != 0) return;
  for (const Bidder* state : states_) {
    if (model::same_name(state->name(), chart_.start_up_))
      return static_cast<void>(force(state->id_, Reenter::no, {}));
  }
}

// Any call into the game may destroy the state or the coordinator, so both are looked for again after each.
void Coordinator::exit(Bidder& state) {
  if (!std::exchange(state.entered_, false)) return;
  const std::shared_ptr<bool> alive = alive_;
  const StateId id = state.id_;
  state.exit();
  if (*alive && on_exited && find(id) == &state) on_exited(state);
}

Result Coordinator::leave(Bidder& state, Site site) {
  if (state.coordinator_ != this) return {Reason::unknown_state};
  return core().submit(core().request(detail::Message::Type::leave, state.id_, {}, site));
}

void Coordinator::remove(Bidder& state) {
  if (state.coordinator_ != this) return;
  const std::shared_ptr<bool> alive = alive_;
  const StateId id = state.id_;
  const auto still_here = [&] { return *alive && find(id) == &state; };
  if (in(id)) leave(state, {});
  // A busy or paused machine leaves it later, when the object may be gone.
  if (still_here()) exit(state);
  if (!still_here()) return;
  std::erase(states_, &state);
  state.coordinator_ = nullptr;
  if (on_unregistered) on_unregistered(state);
}

}  // namespace statescope
