#include <algorithm>
#include <utility>

#include "fsm/core.hpp"

namespace statescope::detail {
namespace {

std::shared_ptr<const std::string> shared_text(std::string_view text) {
  return std::make_shared<const std::string>(text);
}

Message take_first(std::vector<Message>& queue) {
  Message first = std::move(queue.front());
  queue.erase(queue.begin());
  return first;
}

}  // namespace

EventId Core::learn(EventRef event) { return raw(event.id) != 0 ? event.id : blueprint_->event(event.name); }

Message Core::event_message(EventRef event, Payload payload) {
  Message message{.event = fresh_tables().find(event), .payload = std::move(payload)};
  if (raw(message.event) == 0 && tables().bidding) message.event = learn(event);
  if (raw(message.event) == 0) {
    // The chart may have gained it during this step.
    if (depth_ != 0) message.event = blueprint_->tables()->find(event);
    if (raw(message.event) == 0) message.unknown_name = shared_text(event.name);
  }
  return message;
}

Message Core::request(Message::Type type, StateRef state, StateId asker, Site site) {
  const Busy busy(*this);
  Message message{.type = type,
                  .cause = Cause::code,
                  .state = tables().find(state, asker),
                  .line = site.line(),
                  .file = site.file_name()};
  if (raw(message.state) == 0 && type != Message::Type::pop) {
    message.state = blueprint_->tables()->find(state, asker);
    if (raw(message.state) == 0) message.unknown_name = shared_text(state.name);
  }
  // A state that asks as it exits is not stale: its request waits its turn.
  if (asker != current_.exiting) {
    const Stay* stay = stay_in(asker);
    message.asker = asker;
    message.asker_stay = stay == nullptr ? 0 : stay->number;
  }
  return message;
}

Result Core::submit(Message&& message, bool raised) {
  if (memory_.life == Memory::Life::stopped || released_) return {Reason::ended};
  if (const Core* sender = detail::running; sender != nullptr && sender != this && !sender->released_) {
    message.sender = sender->machine_->track_.origin(sender->current_.step);
  }
  std::vector<Message>& queue = raised ? memory_.raised : memory_.queued;
  if (depth_ != 0) return enqueue(queue, std::move(message));
  const Busy busy(*this);
  if (!running()) return enqueue(queue, std::move(message));
  if (held() && message.cause != Cause::command) {
    if (queue.size() < max_queued) refuse(message, Reason::paused);
    const Result result = enqueue(queue, std::move(message));
    return result.queued ? Result{Reason::paused, true} : result;
  }
  memory_.cycle_cut = false;
  const Result result = handle(message);
  drain();
  return result;
}

Result Core::enqueue(std::vector<Message>& queue, Message&& message) {
  if (queue.size() >= max_queued) return refuse(message, Reason::queue_full);
  queue.push_back(std::move(message));
  return {.queued = true};
}

Result Core::post(EventRef event, Payload payload) {
  Message message{.event = blueprint_->tables()->find(event), .payload = std::move(payload)};
  if (raw(message.event) == 0) message.unknown_name = shared_text(event.name);
  if (const Core* sender = detail::running; sender != nullptr && !sender->released_) {
    message.sender = sender->machine_->track_.origin(sender->current_.step);
  }
  const std::lock_guard lock(posted_mutex_);
  if (stopped_) return {Reason::ended};
  if (posted_.size() >= max_queued) {
    post_refused_ = message.event;
    return {Reason::queue_full};
  }
  posted_.push_back(std::move(message));
  has_posted_ = true;
  return {.queued = true};
}

void Core::take_posted() {
  if (!has_posted_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(posted_mutex_);
  has_posted_ = false;
  std::vector<Message> posted = std::exchange(posted_, {});
  const std::optional<EventId> refused = std::exchange(post_refused_, {});
  lock.unlock();
  if (refused) refuse({.event = *refused}, Reason::queue_full);
  for (Message& message : posted) enqueue(memory_.queued, std::move(message));
}

void Core::recall_deferred() {
  auto& deferred = memory_.deferred;
  auto place = memory_.queued.begin();
  std::erase_if(deferred, [&](Message& message) {
    const bool still = std::ranges::any_of(memory_.active, [&](const Stay& stay) {
      return std::ranges::count(tables()[stay.state].deferred, message.event) != 0;
    });
    if (!still) place = memory_.queued.insert(place, std::move(message)) + 1;
    return !still;
  });
}

bool Core::step_once() {
  catch_up();
  if (memory_.unsettled) {
    if (tables().has_eventless && !memory_.cycle_cut) {
      const Lease scratch;
      const std::uint32_t life = lives_;
      select(&Vertex::eventless, {}, *scratch);
      if (lives_ != life) return true;
      if (!scratch->transitions.empty()) {
        change({.cause = Cause::always}, *scratch);
        return true;
      }
    }
    memory_.unsettled = false;
    if (!memory_.deferred.empty()) recall_deferred();
  }
  if (memory_.raised.empty() && memory_.queued.empty()) return false;
  if (memory_.raised.empty()) memory_.cycle_cut = false;
  Message next = take_first(memory_.raised.empty() ? memory_.queued : memory_.raised);
  handle(next);
  return true;
}

void Core::take_steps() {
  // Each event that is waiting already may set off a few steps of its own.
  const std::size_t limit = max_steps + 64 * (memory_.queued.size() + memory_.deferred.size());
  std::vector<StateId> visited;
  for (std::size_t steps = 0; running() && (!held() || stepping_) && step_once(); ++steps) {
    if (steps + 64 > limit && std::ranges::count(visited, current_.to) == 0) visited.push_back(current_.to);
    if (steps >= limit && running()) return cut_cycle(visited);
  }
}

void Core::cut_cycle(const std::vector<StateId>& visited) {
  std::string states;
  for (const StateId state : visited) {
    if (state != root) states += (states.empty() ? "" : ", ") + tables()[state].path;
  }
  if (states.empty()) states = tables()[first_leaf()].path;
  refuse({.cause = Cause::none, .unknown_name = shared_text(states)}, Reason::cycle_cut);
  if (!std::exchange(cycle_logged_, true)) {
    binding_->link.log(std::string(machine_->name()) + " kept going round " + states +
                       " and was cut short; give one of those transitions a guard or an event");
  }
  memory_.raised.clear();
  for (const Message& waiting : std::exchange(memory_.queued, {})) refuse(waiting, Reason::cycle_cut);
  memory_.cycle_cut = true;
  memory_.unsettled = false;
}

Result Core::handle(Message& message) {
  const Lease scratch;
  current_ = {.event = message.event, .payload = &message.payload};
  const Result result = message.type == Message::Type::event ? handle_event(message, *scratch)
                                                             : handle_request(message, *scratch);
  current_.event = {};
  current_.payload = nullptr;
  return result;
}

Result Core::handle_event(Message& message, Scratch& scratch) {
  if (raw(message.event) == 0) return refuse(message, Reason::unknown_event);
  const std::uint32_t life = lives_;
  select(&Vertex::edges, message.event, scratch);
  if (lives_ != life) return {Reason::ended};
  if (!scratch.transitions.empty()) {
    change(message, scratch);
    return {};
  }
  const bool defers = std::ranges::any_of(memory_.active, [&](const Stay& stay) {
    return std::ranges::count(tables()[stay.state].deferred, message.event) != 0;
  });
  if (defers) {
    if (memory_.deferred.size() >= max_queued) return refuse(message, Reason::queue_full);
    const Result result = refuse(message, Reason::deferred, &scratch);
    memory_.deferred.push_back(std::move(message));
    return result;
  }
  return tables().bidding ? auction(message, scratch) : refuse(message, scratch.refusal, &scratch);
}

Result Core::auction(const Message& message, Scratch& scratch) {
  const std::uint32_t life = lives_;
  Context context(*this, root);
  tables().bidding(context, scratch.bids);
  if (lives_ != life) return {Reason::ended};
  const Bid* winner = nullptr;
  for (const Bid& bid : scratch.bids) {
    if (bid.bid >= 0 && (winner == nullptr || bid.bid > winner->bid)) winner = &bid;
  }
  if (winner == nullptr) return refuse(message, Reason::no_bids, &scratch);
  scratch.transitions.push_back(aim(nullptr, {&winner->state, 1}, scratch));
  Message won = message;
  won.cause = Cause::bid;
  change(won, scratch);
  return {};
}

Result Core::handle_request(const Message& message, Scratch& scratch) {
  using Type = Message::Type;
  if (message.asker != root) {
    const Stay* stay = stay_in(message.asker);
    if (stay == nullptr || stay->number != message.asker_stay) return refuse(message, Reason::stale_request);
  }
  if (message.type == Type::pop) {
    if (memory_.stack.empty()) return refuse(message, Reason::no_transition);
    scratch.transitions.push_back(aim(nullptr, top_of_stack(), scratch));
  } else if (message.state == root || (message.type != Type::leave && !offers(message.state))) {
    return refuse(message, Reason::unknown_state);
  } else if (message.type == Type::leave) {
    if (!is_active(message.state)) return refuse(message, Reason::no_transition);
    scratch.transitions.push_back({.domain = tables()[message.state].parent, .only = message.state});
  } else if (is_active(message.state) && message.reenter == Reenter::no) {
    return refuse(message, Reason::already_there);
  } else {
    scratch.transitions.push_back(aim(nullptr, {&message.state, 1}, scratch));
  }
  const StackUse use = message.type == Type::push
                           ? StackUse::push
                           : (message.type == Type::pop ? StackUse::pop : StackUse::none);
  if (const Reason full = use_stack(use); full != Reason::none) return refuse(message, full);
  change(message, scratch);
  return {};
}

Result Core::refuse(const Message& message, Reason reason, const Scratch* scratch) {
  const Edge* const edge = scratch == nullptr ? nullptr : scratch->refused;
  StateId wanted = edge != nullptr && !edge->to.empty() ? edge->to.front() : message.state;
  // A message that could not be queued may name what these tables do not have yet.
  if (raw(wanted) >= tables().states.size()) wanted = root;
  const StepId step =
      binding_->steps.find(binding_->link,
                           {.kind = Kind::refusal,
                            .cause = message.cause,
                            .reason = reason,
                            .from = reason == Reason::stale_request ? message.asker : first_leaf(),
                            .to = wanted,
                            .event = tables().find(EventRef(message.event)),
                            .line = message.line,
                            .file = message.file},
                           scratch == nullptr ? std::span<const GuardResult>() : scratch->guards);
  if (edge != nullptr && reason == Reason::unknown_state) {
    Message named = message;
    named.unknown_name = shared_text(edge->unknown_target);
    write({&step, 1}, named);
  } else {
    write({&step, 1}, message, scratch == nullptr ? std::span<const Bid>() : scratch->bids);
  }
  return {reason};
}

void Core::write(std::span<const StepId> steps, const Message& message, std::span<const Bid> bids) {
  const bool has_payload = message.payload.value().index() != 0;
  const bool linked = raw(message.sender.machine) != 0;
  Track& track = machine_->track_;
  const bool plain =
      steps.size() == 1 && !has_payload && !linked && !message.unknown_name && !message.by && bids.empty();
  if (plain && track.try_write(steps.front())) return;
  track.write(steps,
              {.payload = has_payload ? &message.payload.value() : nullptr,
               .text = message.unknown_name ? std::string_view(*message.unknown_name) : std::string_view(),
               .sender = linked ? &message.sender : nullptr,
               .bids = bids,
               .by = message.by ? std::string_view(*message.by) : std::string_view()});
}

}  // namespace statescope::detail
