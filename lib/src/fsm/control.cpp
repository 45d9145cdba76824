#include "fsm/hop.hpp"

namespace statescope::detail {

Outcome Core::run(const Command& command) {
  Hop::tell_core();
  if (depth_ != 0) return {Reason::declined, "Scope::poll was called from one of this machine's callbacks"};
  const Tables& chart = fresh_tables();
  if (command.verb == Verb::step) {
    const Busy busy(*this);
    take_posted();
    if (step_once()) return {};
    stepping_ = true;
    const std::uint32_t life = lives_;
    advance(dt_);
    if (lives_ == life) pass(&StateSpec::update, nullptr);
    if (lives_ == life) {
      memory_.unsettled = true;
      step_once();
    }
    stepping_ = false;
    return {};
  }

  Message message;
  std::string unknown;
  if (command.verb == Verb::send) {
    // A client's misspelling is never learned as a trigger.
    message = {.event = chart.find(EventRef(command.name)), .payload = command.value};
    if (raw(message.event) == 0) unknown = chart.no_such_event(command.name);
  } else {
    message = {.type = Message::Type::go,
               .cause = Cause::command,
               .state = chart.find(StateRef(command.name)),
               .payload = command.value};
    if (message.state == root) unknown = chart.no_such_state(command.name);
    if (message.state != root && !offers(message.state)) {
      unknown = "\"" + chart[message.state].path + "\" is not registered with " +
                std::string(machine_->name()) + " now";
    }
  }
  if (!unknown.empty()) message.unknown_name = std::make_shared<const std::string>(command.name);
  message.by = std::make_shared<const std::string>(command.by);
  if (!unknown.empty()) {
    const Busy busy(*this);
    return {handle(message).reason, std::move(unknown)};
  }
  const Result result = submit(std::move(message));
  return {result.reason,
          result.reason == Reason::paused ? "paused: the event is queued until it resumes" : ""};
}

void Core::resume() {
  Hop::tell_core();
  if (depth_ != 0 || !running()) return;
  const Busy busy(*this);
  drain();
}

}  // namespace statescope::detail
