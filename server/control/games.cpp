#include "server/control/games.hpp"

#include <algorithm>
#include <random>

#include "model/limits.hpp"
#include "server/json.hpp"

namespace statescope::control {
namespace {

using namespace std::chrono_literals;

// How long after a deadline the outcome of a command that ran just before it may still arrive.
constexpr auto outcome_slack = 500ms;
constexpr auto offset_lifetime = 10s;
constexpr auto watch_lifetime = 3s;
constexpr std::size_t max_watched = 1024;

Micros since_epoch(Clock::time_point time) {
  return std::chrono::duration_cast<Micros>(time.time_since_epoch());
}

// As many commands as it takes for each to fit in a message that the game accepts.
std::vector<pb::Command> split(pb::Command command, std::size_t max_message) {
  const auto machines = std::move(*command.mutable_machines());
  const auto names = std::move(*command.mutable_names());
  command.clear_machines();
  command.clear_names();
  // Sizes are those of JSON at its worst, which escapes a byte as six.
  const std::size_t base = 256 + 6 * command.ByteSizeLong();
  std::random_device random;
  std::vector<pb::Command> parts;
  std::size_t size = 0;
  for (int i = 0; i < machines.size(); ++i) {
    const std::size_t more = 24 + (names.empty() ? 0 : 6 * names[i].size());
    if (parts.empty() || size + more > max_message) {
      parts.emplace_back(command).set_id(std::uniform_int_distribution<std::uint64_t>(1)(random));
      size = base;
    }
    parts.back().add_machines(machines[i]);
    if (!names.empty()) parts.back().add_names(names[i]);
    size += more;
  }
  return parts;
}

pb::Outcome::Result unanswered(std::uint64_t machine, bool sent) {
  pb::Outcome::Result result;
  result.set_machine(machine);
  result.set_reason(sent ? pb::REASON_NO_ANSWER : pb::REASON_EXPIRED);
  result.set_message(
      sent ? "no answer from the game in time: the command may have run, and will not run later; "
             "check that the game is running and calls frame()"
           : "expired: the game was not connected, so the command never ran");
  return result;
}

}  // namespace

void Link::send(const pb::ServerMessage& message) const {
  channel->send({json ? to_json(message) : message.SerializeAsString(), json});
}

void Games::connect(const std::string& recording, Link link, std::uint64_t clock,
                    Clock::time_point received) {
  const std::scoped_lock lock(mutex_);
  Game& game = games_[recording] = {.link = std::move(link)};
  read_clock(game, clock, received);
  for (Pending* pending : pending_) {
    if (pending->recording == recording) send(game, *pending);
  }
}

void Games::disconnect(const std::string& recording, const Channel* channel) {
  const std::scoped_lock lock(mutex_);
  const auto game = games_.find(recording);
  if (game != games_.end() && game->second.link.channel.get() == channel) games_.erase(game);
}

void Games::read_clock(Game& game, std::uint64_t clock, Clock::time_point received) {
  if (clock == 0 || clock >= std::uint64_t{1} << 62U) return;
  const Micros offset = Micros(clock) - since_epoch(received);
  // The least delayed of the recent readings is the best.
  if (game.offset && offset < *game.offset && received < game.offset_taken + offset_lifetime) return;
  game.offset = offset;
  game.offset_taken = received;
}

void Games::heard(const std::string& recording, std::uint64_t clock, Clock::time_point received) {
  const std::scoped_lock lock(mutex_);
  Game& game = games_.at(recording);
  read_clock(game, clock, received);
  if (std::erase_if(game.watched_until, [&](const auto& row) { return row.second < received; }) != 0) {
    send_watched(game);
  }
}

void Games::send(const Game& game, Pending& pending) {
  // A command that was sent before is sent again even when late, to learn what became of it.
  if (pending.parts.empty()) {
    if (Clock::now() >= pending.deadline) return;
    if (game.offset) pending.command.set_deadline((since_epoch(pending.deadline) + *game.offset).count());
    const std::size_t limit = game.link.max_message;
    pending.parts = split(pending.command,
                          limit == 0 ? model::max_message_bytes : std::min(limit, model::max_message_bytes));
  }
  for (const pb::Command& part : pending.parts) {
    if (std::ranges::all_of(part.machines(), [&](std::uint64_t id) { return pending.results.contains(id); }))
      continue;
    pb::ServerMessage message;
    *message.mutable_command() = part;
    game.link.send(message);
  }
}

void Games::take_outcome(const std::string& recording, const pb::Outcome& outcome, model::Position position) {
  const std::scoped_lock lock(mutex_);
  for (Pending* pending : pending_) {
    const auto part = std::ranges::find(pending->parts, outcome.command(), &pb::Command::id);
    if (pending->recording != recording || part == pending->parts.end()) continue;
    for (const pb::Outcome::Result& result : outcome.results()) {
      if (std::ranges::binary_search(part->machines(), result.machine()))
        pending->results[result.machine()] = result;
    }
    pending->position = position;
    pending->answered.notify_one();
  }
}

Games::Answer Games::run(const std::string& recording, const pb::Command& command, Clock::time_point deadline,
                         const std::stop_token& stop) {
  Pending pending{.recording = recording, .command = command, .deadline = deadline};
  std::unique_lock lock(mutex_);
  if (const auto game = games_.find(recording); game != games_.end()) send(game->second, pending);
  pending_.push_back(&pending);
  pending.answered.wait_until(lock, stop, deadline + outcome_slack,
                              [&] { return std::ssize(pending.results) == command.machines_size(); });
  std::erase(pending_, &pending);
  lock.unlock();
  if (stop.stop_requested()) throw Cancelled();

  Answer answer{.position = pending.position};
  for (const std::uint64_t machine : command.machines()) {
    const auto found = pending.results.find(machine);
    answer.results.push_back(found == pending.results.end() ? unanswered(machine, !pending.parts.empty())
                                                            : std::move(found->second));
  }
  return answer;
}

void Games::watch(const std::string& recording, const std::vector<std::uint64_t>& machines) {
  const std::scoped_lock lock(mutex_);
  const auto game = games_.find(recording);
  if (game == games_.end()) return;
  auto& watched = game->second.watched_until;
  const std::size_t before = watched.size();
  const Clock::time_point until = Clock::now() + watch_lifetime;
  for (const std::uint64_t machine : machines) {
    if (watched.size() < max_watched || watched.contains(machine)) watched[machine] = until;
  }
  if (watched.size() != before) send_watched(game->second);
}

void Games::send_watched(const Game& game) {
  pb::ServerMessage message;
  pb::Watched& watched = *message.mutable_watched();
  for (const auto& [machine, until] : game.watched_until) watched.add_machines(machine);
  game.link.send(message);
}

void Games::send_to_all(const std::string& game, const pb::ServerMessage& message) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [recording, connected] : games_) {
    if (connected.link.game == game) connected.link.send(message);
  }
}

}  // namespace statescope::control
