#include "report/commands.hpp"

#include <utility>

#include "model/detail.hpp"
#include "model/words.hpp"
#include "report/tuning.hpp"

namespace statescope::detail {
namespace {

// Any call into the game may end machines, so each is looked up when its turn comes.
template <class Visit>
void for_each_live(Hub& hub, const std::vector<MachineId>& ids, Visit visit) {
  for (const MachineId id : ids) {
    if (Node* node = hub.find(id)) visit(*node);
  }
}

void resume_unless_held(Node& node) {
  if (node.subject != nullptr && !node.track->held()) node.subject->resume();
}

Outcome run_for_game(Hub& hub, Verb verb) {
  if (verb == Verb::pause) {
    const bool was_stepping = std::exchange(hub.stepping, false);
    return hub.hold_all(true) || was_stepping ? Outcome{}
                                              : Outcome{Reason::paused, "the game is paused already"};
  }
  if (verb != Verb::resume && verb != Verb::step)
    return {Reason::unsupported, "this command needs a machine"};
  if (verb == Verb::resume) {
    return resume_everything(hub) ? Outcome{} : Outcome{Reason::not_paused, "nothing is paused"};
  }
  if (!hub.hold_all(false)) return {Reason::not_paused, "the game is not paused; pause it, then step"};
  hub.stepping = true;
  hub.pause_hook_after_step = hub.hook_paused();
  hub.call_pause_hook(false);
  for_each_live(hub, hub.live_machines(), resume_unless_held);
  return {};
}

Outcome run_for_machine(Node& node, const Command& command) {
  const bool supported = command.verb == Verb::set || (command.verb == Verb::send && node.supports.send) ||
                         (command.verb == Verb::force && node.supports.force) ||
                         (command.verb >= Verb::pause && command.verb <= Verb::step && node.supports.pause);
  if (!supported || (command.verb != Verb::set && node.subject == nullptr)) {
    return {Reason::unsupported, node.name + " does not support " + std::string(model::word(command.verb))};
  }
  switch (command.verb) {
    case Verb::set:
      return set_value(node, command);
    case Verb::pause:
      return node.set_pause(Pause::remote) ? Outcome{}
                                           : Outcome{Reason::paused, node.name + " is paused already"};
    case Verb::resume:
      if (!node.set_pause(Pause::none)) {
        return {Reason::not_paused, node.track->held()
                                        ? "the whole game is paused; resume it, naming no machine"
                                        : node.name + " is not paused"};
      }
      resume_unless_held(node);
      return {};
    case Verb::step:
      if (!node.track->held()) return {Reason::not_paused, node.name + " is not paused; pause it, then step"};
      [[fallthrough]];
    default:
      return node.subject->run(command);
  }
}

std::string in_words(const Command& command) {
  std::string text(model::word(command.verb));
  if (!command.name.empty()) text += " " + command.name;
  if (command.value != Value{}) text += " " + model::describe(command.value);
  return text;
}

}  // namespace

bool resume_everything(Hub& hub) {
  const bool all = hub.hold_all(false);
  bool any = std::exchange(hub.stepping, false) || all;
  hub.call_pause_hook(false);
  for_each_live(hub, hub.live_machines(), [&](Node& node) {
    const bool freed = node.pause == Pause::remote && node.set_pause(Pause::none);
    any |= freed;
    if (all || freed) resume_unless_held(node);
  });
  return any;
}

Poll::Poll(Scope& scope) {
  Hub& hub = *scope.hub_;
  // A callback of a command may itself start a frame, and rollback polls in its muted ones.
  if (hub.lanes().closed() || hub.muted() || std::exchange(hub.polling, true)) return;
  hub_ = scope.hub_;
  if (std::exchange(hub.stepping, false)) {
    hub.hold_all(true);
    if (hub.pause_hook_after_step) hub.call_pause_hook(true);
  }
  if (!hub.inbox().has_mail()) return;
  Inbox::Mail& mail = mail_.emplace(hub.inbox().take_mail());
  if (mail.breakpoints) hub.breakpoints().replace(std::move(*mail.breakpoints));
  if (mail.watched) hub.watched = std::move(*mail.watched);
  if (mail.disconnected) resume_everything(hub);
}

Poll::~Poll() {
  if (hub_ != nullptr) hub_->polling = false;
}

bool Poll::run_next() {
  if (!mail_) return false;
  if (std::exchange(open_, false)) close();
  for (; commands_done_ < mail_->commands.size(); ++commands_done_) {
    if (!context_) {
      if (remote().deadline < trace::steady_now()) {
        hub_->inbox().answer(refuse_all(remote(), Inbox::expired()));
        continue;
      }
      context_.emplace(*hub_, remote().command.by);
      answer_ = {.command = remote().id};
    }
    if (answer_.results.size() < remote().machines.size()) {
      open(remote().machines[answer_.results.size()]);
      return true;
    }
    context_.reset();
    hub_->inbox().answer(std::exchange(answer_, {}));
  }
  if (commands_done_ != 0) {
    hub_->trace().wake();
    // A pause that its server left behind in the queue is let go like any other.
    if (mail_->disconnected && !mail_->reconnected) resume_everything(*hub_);
  }
  mail_.reset();
  return false;
}

void Poll::open(MachineId id) {
  Outcome& outcome = answer_.results.emplace_back(Result{.machine = id, .outcome = {}}).outcome;
  if (hub_->lanes().closed()) {
    outcome = {Reason::ended, "the game has shut its scope down"};
  } else if (raw(id) == 0) {
    outcome = run_for_game(*hub_, remote().command.verb);
  } else if (Node* node = hub_->find(id)) {
    open_ = true;
    context_->expect(node->slot());
    outcome = run_for_machine(*node, remote().command);
  } else {
    outcome = {Reason::ended, "the machine has ended"};
  }
}

void Poll::close() {
  Result& result = answer_.results.back();
  Node* node = hub_->find(result.machine);
  if (node == nullptr) return;
  if (node->subject != nullptr) result.states = node->subject->leaves();
  if (context_->wrote()) return;
  const std::string text = in_words(remote().command);
  node->append({.kind = result.outcome ? Kind::command : Kind::refusal,
                .from = result.states.empty() ? StateId{} : result.states.front(),
                .cause = Cause::command,
                .reason = result.outcome.reason},
               {.text = text});
}

Subject* Poll::watched(std::size_t index) const {
  const Node* node = hub_->find(hub_->watched[index]);
  return node == nullptr ? nullptr : node->subject;
}

void Poll::record_watched() {
  if (hub_ != nullptr) for_each_live(*hub_, hub_->watched, [](Node& node) { node.record_values(); });
}

}  // namespace statescope::detail
