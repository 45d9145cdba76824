#include <algorithm>
#include <utility>

#include "fsm/core.hpp"
#include "statescope/state.hpp"

namespace statescope {

using detail::Message;

StateId Context::from() const noexcept { return core_->current_.from; }

StateId Context::to() const noexcept { return core_->current_.to; }

std::string_view Context::path(StateId state) const noexcept {
  return core_->tables()[core_->tables().find(StateRef(state))].path;
}

bool Context::in(StateRef state) const { return core_->is_active(core_->fresh_tables().find(state, state_)); }

std::string_view Context::event() const noexcept {
  return core_->tables().events[raw(core_->current_.event)];
}

const Payload& Context::payload() const noexcept {
  static const Payload none;
  return core_->current_.payload == nullptr ? none : *core_->current_.payload;
}

double Context::dt() const noexcept { return core_->dt_.seconds(); }

void* Context::owner() const noexcept { return core_->owner(); }

// A state's request is part of the event that it is handling, so it goes ahead of the events that wait.
void Context::go(StateRef state, Reenter reenter, Site site) {
  Message message = core_->request(Message::Type::go, state, state_, site);
  message.reenter = reenter;
  core_->submit(std::move(message), true);
}

void Context::push(StateRef state, Site site) {
  core_->submit(core_->request(Message::Type::push, state, state_, site), true);
}

void Context::pop(Site site) {
  core_->submit(core_->request(Message::Type::pop, StateId{}, state_, site), true);
}

void Context::raise(EventRef event, Payload payload) {
  core_->submit(core_->event_message(event, std::move(payload)), true);
}

void Context::send(EventRef event, Payload payload) {
  core_->submit(core_->event_message(event, std::move(payload)));
}

void Context::send_after(Duration delay, EventRef event, Payload payload) {
  core_->start_timer(delay, {.event = core_->learn(event), .payload = std::move(payload)});
}

void Context::after(Duration delay, Callback callback) {
  core_->start_timer(delay,
                     {.owner = state_, .callback = std::make_shared<const Callback>(std::move(callback))});
}

namespace detail {

StateObject& object_of(const Context& context) { return context.core().object(context.state()); }

BasicMachine& machine_of(const Context& context) { return context.core().machine(); }

StateId state_of_type(const Context& context, const void* type) {
  const auto& states = context.core().fresh_tables().states;
  const auto found = std::ranges::find(states, type, &Vertex::type);
  return StateId(found == states.end() ? 0 : found - states.begin());
}

}  // namespace detail
}  // namespace statescope
