// The calls that may mean a game on any server: commands, and `wait`.
#include "server/cluster/router.hpp"
#include "server/control/arguments.hpp"
#include "server/control/targets.hpp"

namespace statescope::cluster {
namespace {

// A command's timeout of 0 would mean the default.
double seconds_until(Clock::time_point deadline) {
  return std::max(std::chrono::duration<double>(deadline - Clock::now()).count(), 1e-3);
}

Error ambiguous_among(const wire::Candidates& candidates) {
  return control::ambiguous({candidates.recordings().begin(), candidates.recordings().end()});
}

pb::Reply reply_of(const std::exception& failure) {
  pb::Reply reply;
  *reply.mutable_error() = error_of(failure);
  return reply;
}

}  // namespace

wire::Candidates Router::candidates(const pb::CommandRequest& command, const std::stop_token& stop) {
  wire::Job job;
  job.set_kind(wire::Job::KIND_CANDIDATES);
  *job.mutable_command() = command;
  wire::Candidates best = candidates_here(context_.hub, command);
  const std::set<std::string> gone = context_.directory.gone();
  for (const std::string& server : context_.directory.builders()) {
    if (server == context_.servers.self() || gone.contains(server)) continue;
    std::string bytes;
    try {
      run_on(context_, server, job, [&](std::string_view piece) { bytes += piece; }, stop);
    } catch (const Unavailable&) {
      throw Declined("a server that may have the game does not answer");
    }
    wire::Candidates found;
    if (!found.ParseFromString(bytes)) throw Declined("another server's answer cannot be read");
    if (!best.has_unknown() && found.has_unknown()) *best.mutable_unknown() = found.unknown();
    if (found.rank() > best.rank()) best.clear_recordings();
    for (const pb::RecordingInfo& info : found.recordings()) {
      // Two servers have one for a moment when its game moves.
      const auto same = [&](const pb::RecordingInfo& known) { return known.id() == info.id(); };
      if (found.rank() >= best.rank() &&
          std::none_of(best.recordings().begin(), best.recordings().end(), same))
        *best.add_recordings() = info;
    }
    best.set_rank(std::max(best.rank(), found.rank()));
  }
  return best;
}

// Empty if there is no game.
std::string Router::game_for(const pb::CommandRequest& command, const std::stop_token& stop) {
  std::vector<std::string> running;
  for (const std::string& server : context_.directory.builders()) {
    for (const std::string& id : context_.directory.built_by(server)) {
      const auto entry = context_.directory.row(id).entry;
      if (entry && !entry->unlisted() && !entry->info().has_ended()) running.push_back(id);
    }
  }
  if (running.size() <= 1) return running.empty() ? std::string() : running.front();
  const wire::Candidates best = candidates(command, stop);
  if (best.recordings_size() > 1) throw ambiguous_among(best);
  if (best.recordings_size() == 1) return best.recordings(0).id();
  if (best.has_unknown()) throw Error(best.unknown().code(), best.unknown().message());
  throw Declined("the games are moving to other servers");
}

pb::Reply Router::command(Call& call, pb::CommandRequest& command) {
  const Clock::time_point deadline =
      control::deadline_in(command.timeout() == 0 ? control::default_timeout : command.timeout());
  const pb::CommandRequest asked = command;
  for (;;) {
    try {
      const std::string id = asked.recording().empty() ? game_for(asked, call.stop) : asked.recording();
      if (id.empty()) return call.here(call.request, call.stop);
      const Directory::Row row = context_.directory.resolve(id);
      command.set_recording(row.entry->info().id());
      command.set_timeout(seconds_until(deadline));
      return answer_at(call, row, call.stop);
    } catch (const Declined& why) {
      command = asked;
      pause(Unavailable(std::string("the command never ran: ") + why.what()), deadline, call.stop);
    } catch (const Unavailable& why) {
      // It is never sent twice. The builder may have started it late, and may still be waiting for the game.
      if (!rest(call.stop, deadline + 2 * start_limit - Clock::now())) throw Cancelled();
      throw Error::conflict(std::string(why.what()) + ": the command may have run, and will not run later");
    }
  }
}

pb::Reply Router::wait(Call& call) {
  pb::WaitRequest& asked = *call.request.mutable_wait();
  if (asked.machine().empty() || asked.state().empty()) return call.here(call.request, call.stop);
  const Clock::time_point deadline =
      control::deadline_in(asked.has_timeout() ? asked.timeout() : control::default_timeout);
  const std::string typed = asked.recording();
  if (typed.empty()) return wait_everywhere(call, deadline);
  for (;;) {
    std::optional<Directory::Row> row;
    context_.hub.changes.wait(call.stop, deadline, [&] {
      try {
        row = context_.directory.resolve(typed);
      } catch (const Error& unknown) {
        if (unknown.code() != pb::Error::CODE_NOT_FOUND) throw;
      }
      return row.has_value();
    });
    if (!row) row = context_.directory.resolve(typed);
    asked.set_recording(row->entry->info().id());
    asked.set_timeout(seconds_until(deadline));
    try {
      if (auto reply = hold_at(call, typed, *row)) return std::move(*reply);
    } catch (const Unavailable& why) {
      pause(why, deadline, call.stop);
    }
  }
}

// The game may be on any server, or yet to come to one, so each of them waits.
pb::Reply Router::wait_everywhere(Call& call, Clock::time_point deadline) {
  pb::CommandRequest probe;
  probe.set_machine(call.request.wait().machine());
  const auto running = [&] {
    try {
      const wire::Candidates best = candidates(probe, call.stop);
      return best.rank() == control::Candidates::running ? best : wire::Candidates();
    } catch (const Declined&) {
      return wire::Candidates();
    }
  };
  if (const wire::Candidates games = running(); games.recordings_size() > 1) throw ambiguous_among(games);
  call.request.mutable_wait()->set_timeout(seconds_until(deadline));

  std::stop_source decided;
  const std::stop_callback on_stop(call.stop, [&] { decided.request_stop(); });
  const std::vector<std::string> servers = context_.servers.all();
  std::vector<pb::Reply> replies(servers.size());
  const auto wait_on = [&](std::size_t index) {
    pb::Reply& reply = replies[index];
    try {
      reply = index == 0 ? call.here(call.request, decided.get_token())
                         : ask(servers[index], call, {}, decided.get_token());
    } catch (const Unavailable&) {
      return;
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& failure) {
      reply = reply_of(failure);
    }
    if (reply.wait().reached() || (reply.has_error() && Clock::now() < deadline)) decided.request_stop();
  };
  {
    std::vector<std::jthread> others;
    others.reserve(servers.size());
    for (std::size_t index = 1; index < servers.size(); ++index) others.emplace_back(wait_on, index);
    wait_on(0);
  }
  if (call.stop.stop_requested()) throw Cancelled();
  // At the deadline, a server whose games lack the machine says so, though another's may have it.
  const auto weight = [](const pb::Reply& reply) {
    return std::tuple(reply.wait().reached(), !reply.wait().machine().empty(), reply.has_error());
  };
  pb::Reply best = *std::ranges::max_element(replies, {}, weight);
  if (!best.has_error() || (!decided.stop_requested() && running().recordings_size() != 0))
    best.mutable_wait();
  return best;
}

}  // namespace statescope::cluster
