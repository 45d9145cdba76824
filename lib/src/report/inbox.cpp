#include "report/inbox.hpp"

#include <utility>

namespace statescope::detail {
namespace {

constexpr std::size_t max_waiting_machines = std::size_t{1} << 20U;

std::size_t machines_in(const std::deque<RemoteCommand>& commands) {
  std::size_t count = 0;
  for (const RemoteCommand& remote : commands) count += remote.machines.size();
  return count;
}

}  // namespace

Answer refuse_all(const RemoteCommand& remote, const Outcome& outcome) {
  Answer answer{.command = remote.id};
  for (const MachineId machine : remote.machines) answer.results.push_back({machine, outcome});
  return answer;
}

Outcome Inbox::expired() {
  return {Reason::expired, "the game did not call Scope::poll before the deadline, so the command never ran"};
}

void Inbox::deliver(RemoteCommand remote) {
  const std::lock_guard lock(mutex_);
  if (const auto [seen, fresh] = seen_.try_emplace(remote.id); !fresh) {
    if (!seen->second.empty()) answers_.push_back({remote.id, seen->second});
  } else if (machines_in(mail_.commands) + remote.machines.size() > max_waiting_machines) {
    answer_locked(refuse_all(remote, {Reason::queue_full, "commands for 1,048,576 machines are waiting"}));
  } else if (mail_.commands.size() >= max_waiting) {
    answer_locked(refuse_all(remote, {Reason::queue_full, "1,024 commands are waiting for Scope::poll"}));
  } else {
    mail_.commands.push_back(std::move(remote));
    has_mail_ = true;
  }
}

void Inbox::set_breakpoints(std::vector<Breakpoint> breakpoints) {
  const std::lock_guard lock(mutex_);
  mail_.breakpoints = std::move(breakpoints);
  has_mail_ = true;
}

void Inbox::set_watched(std::vector<MachineId> machines) {
  const std::lock_guard lock(mutex_);
  mail_.watched = std::move(machines);
  has_mail_ = true;
}

void Inbox::connect() {
  const std::lock_guard lock(mutex_);
  mail_.reconnected = true;
}

void Inbox::disconnect() {
  const std::lock_guard lock(mutex_);
  mail_.breakpoints.emplace();
  mail_.watched.emplace();
  mail_.disconnected = true;
  mail_.reconnected = false;
  has_mail_ = true;
}

void Inbox::expire(Micros now) {
  if (!has_mail()) return;
  const std::lock_guard lock(mutex_);
  std::erase_if(mail_.commands, [&](const RemoteCommand& remote) {
    if (remote.deadline < now) answer_locked(refuse_all(remote, expired()));
    return remote.deadline < now;
  });
}

std::vector<Answer> Inbox::take_answers() {
  const std::lock_guard lock(mutex_);
  return std::exchange(answers_, {});
}

Inbox::Mail Inbox::take_mail() {
  const std::lock_guard lock(mutex_);
  has_mail_ = false;
  return std::exchange(mail_, {});
}

void Inbox::answer(Answer answer) {
  const std::lock_guard lock(mutex_);
  answer_locked(std::move(answer));
}

void Inbox::answer_locked(Answer answer) {
  constexpr std::size_t max_results_kept = 200'000;
  // Past the bound only the id is kept: a repeat then gets no answer, and still does not run.
  if (results_kept_ + answer.results.size() <= max_results_kept) {
    results_kept_ += answer.results.size();
    seen_[answer.command] = answer.results;
  }
  answered_.push_back(answer.command);
  if (answered_.size() > 4 * max_waiting) {
    results_kept_ -= seen_[answered_.front()].size();
    seen_.erase(answered_.front());
    answered_.pop_front();
  }
  answers_.push_back(std::move(answer));
}

}  // namespace statescope::detail
