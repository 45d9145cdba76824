#include "probe/core.hpp"

#include <algorithm>

namespace statescope::detail {

void ProbeCore::enter(StateId state, std::string_view event_name, const char* file, std::uint32_t line) {
  if (active_.empty()) {
    active_ = {state};
    return track.begin(active_);
  }
  if (std::ranges::find(active_, state) != active_.end()) return;
  StepKey change{.cause = Cause::code, .to = state, .line = line, .file = file};
  if (!event_name.empty()) change.event = tables->event(event_name);
  if (running_ != nullptr && running_->verb == Verb::force) change.cause = Cause::command;
  if (running_ != nullptr && running_->verb == Verb::send && event_name.empty()) {
    change.event = tables->event(running_->name);
  }
  if (raw(change.event) != 0) change.cause = Cause::event;
  verdict_ = Reason::none;

  if (tables->has_regions()) return enter_region(change);
  change.from = std::exchange(active_.front(), state);
  const StepId step = tables->step(change);
  if (!track.try_write(step)) track.write(step, extra());
}

void ProbeCore::enter_region(StepKey change) {
  const StateId state = change.to;
  std::vector<StepId> steps;
  std::erase_if(active_, [&](StateId leaf) {
    if (tables->in_different_regions(leaf, state)) return false;
    change.from = leaf;
    steps.push_back(tables->step(change));
    change.to = {};
    change.joined = true;
    return true;
  });
  if (steps.empty()) steps.push_back(tables->step(change));
  active_.push_back(state);
  track.write(steps, extra());
}

void ProbeCore::refuse(std::string_view event_name, Reason reason) {
  if (verdict_ != Reason::none) verdict_ = reason;
  track.write(tables->link().intern({.kind = Kind::refusal,
                                     .from = active_.empty() ? StateId{} : active_.front(),
                                     .event = tables->event(event_name),
                                     .cause = Cause::event,
                                     .reason = reason}),
              extra());
}

Extra ProbeCore::extra() const {
  return {.payload = running_ != nullptr && running_->value != Value{} ? &running_->value : nullptr};
}

void ProbeCore::end() {
  track.end();
  active_.clear();
}

void ProbeCore::support(bool Supports::* what) {
  if (std::exchange(supports_.*what, true)) return;
  track.set_supports(supports_);
  if (!active_.empty()) track.begin(active_);
}

void ProbeCore::set_force(std::function<void(std::size_t, std::string_view)> handler, bool listed_only) {
  on_force_ = std::move(handler);
  force_listed_only_ = listed_only;
  support(&Supports::force);
}

void ProbeCore::set_send(std::function<void(std::string_view, const Value&)> handler) {
  on_send_ = std::move(handler);
  support(&Supports::send);
}

Outcome ProbeCore::run(const Command& command) {
  const auto alive = shared_from_this();
  std::optional<Outcome> outcome = start(command);
  return outcome ? std::move(*outcome) : conclude();
}

std::optional<Outcome> ProbeCore::start(const Command& command) {
  if (command.verb == Verb::step) {
    step_due_ = true;
    return Outcome{};
  }
  running_ = &command;
  verdict_ = Reason::declined;
  event_unknown_ = false;
  if (command.verb != Verb::force) {
    start_send(command);
    return std::nullopt;
  }
  std::optional<Outcome> refusal = start_force(command.name);
  if (refusal) running_ = nullptr;
  return refusal;
}

std::optional<Outcome> ProbeCore::start_force(const std::string& name) {
  Outcome unknown{Reason::unknown_state, {}};
  std::string path;
  const StateId state = tables->read([&](const model::ChartDef& chart) {
    const std::vector<StateId> found = chart.find_states(name);
    if (found.size() == 1) path = chart.path(found.front());
    if (found.empty()) unknown.message = chart.no_such_state(name);
    if (found.size() > 1) unknown.message = "several states are called \"" + name + "\"; give the whole path";
    return found.size() == 1 ? found.front() : StateId{};
  });
  if (raw(state) == 0) return unknown;
  if (std::ranges::find(active_, state) != active_.end()) return Outcome{Reason::already_there, {}};
  const std::optional<std::size_t> index = tables->index_of(state);
  if (!index && force_listed_only_) {
    return Outcome{Reason::unsupported, "\"" + path + "\" is not among the chart's listed states"};
  }
  on_force_(index.value_or(unlisted), path);
  return std::nullopt;
}

void ProbeCore::start_send(const Command& command) {
  const std::string known = tables->read(
      [&](const model::ChartDef& chart) { return std::string(chart.event(chart.find_event(command.name))); });
  event_unknown_ = known.empty();
  on_send_(known.empty() ? command.name : known, command.value);
}

Outcome ProbeCore::conclude() {
  const Command& command = *std::exchange(running_, nullptr);
  if (verdict_ != Reason::declined) return {verdict_, {}};
  if (!event_unknown_) return {verdict_, "the game's handler ran, and reported no change"};
  return {Reason::unknown_event,
          tables->read([&](const model::ChartDef& chart) { return chart.no_such_event(command.name); })};
}

}  // namespace statescope::detail
