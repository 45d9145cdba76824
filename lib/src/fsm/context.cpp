#include <algorithm>
#include <utility>

#include "fsm/hop.hpp"
#include "statescope/state.hpp"

namespace statescope {

using detail::Hop;
using detail::Message;

detail::Core& Context::core() const noexcept {
  Hop::tell_core();
  return *core_;
}

StateId Context::from() const noexcept {
  const Hop* hop = Hop::untold(core_);
  return hop != nullptr ? hop->from : core_->current_.from;
}

StateId Context::to() const noexcept {
  const Hop* hop = Hop::untold(core_);
  return hop != nullptr ? hop->to : core_->current_.to;
}

std::string_view Context::path(StateId state) const noexcept {
  return core().tables()[core().tables().find(StateRef(state))].lasting_path;
}

bool Context::in(StateRef state) const { return core().is_active(core().fresh_tables().find(state, state_)); }

std::string_view Context::event() const noexcept {
  return core().tables().events[raw(core().current_.event)];
}

const Payload& Context::payload() const noexcept {
  static const Payload none;
  return core().current_.payload == nullptr ? none : *core().current_.payload;
}

double Context::dt() const noexcept { return core().dt_.seconds(); }

void* Context::owner() const noexcept {
  const Hop* hop = Hop::untold(core_);
  return hop != nullptr ? hop->owner : core_->owner();
}

// A state's request is part of the event that it is handling, so it goes ahead of the events that wait.
void Context::go(StateRef state, Reenter reenter, Site site) {
  Message message = core().request(Message::Type::go, state, state_, site);
  message.reenter = reenter;
  core().submit(std::move(message), true);
}

void Context::push(StateRef state, Site site) {
  core().submit(core().request(Message::Type::push, state, state_, site), true);
}

void Context::pop(Site site) {
  core().submit(core().request(Message::Type::pop, StateId{}, state_, site), true);
}

void Context::raise(EventRef event, Payload payload) {
  core().submit(core().event_message(event, std::move(payload)), true);
}

void Context::send(EventRef event, Payload payload) {
  core().submit(core().event_message(event, std::move(payload)));
}

void Context::send_after(Duration delay, EventRef event, Payload payload) {
  core().start_timer(delay, {.event = core().learn(event), .payload = std::move(payload)});
}

void Context::after(Duration delay, Callback callback) {
  core().start_timer(delay,
                     {.owner = state_, .callback = std::make_shared<const Callback>(std::move(callback))});
}

namespace detail {

StateObject& object_of(const Context& context) {
  // Finding an object is no reason to end a hop.
  StateObject* const made = Hop::untold(running) != nullptr ? running->made_object(context.state()) : nullptr;
  return made != nullptr ? *made : context.core().object(context.state());
}

BasicMachine& machine_of(const Context& context) { return context.core().machine(); }

StateId state_of_type(const Context& context, const void* type) {
  const auto& states = context.core().fresh_tables().states;
  const auto found = std::ranges::find(states, type, &Vertex::type);
  return StateId(found == states.end() ? 0 : found - states.begin());
}

}  // namespace detail
}  // namespace statescope
