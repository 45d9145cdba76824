#include "server/control/wait.hpp"

#include <algorithm>
#include <set>

#include "model/matcher.hpp"
#include "model/names.hpp"
#include "server/control/arguments.hpp"
#include "server/control/arrivals.hpp"
#include "server/control/targets.hpp"
#include "server/store/recording.hpp"

namespace statescope::control {
namespace {

class Wait {
 public:
  Wait(Hub& hub, const pb::WaitRequest& request)
      : archive_(request.recording().empty() ? hub.library : *hub.archive), request_(request) {
    const bool named = !request.recording().empty();
    // In a fleet each server follows its own games, and one may bring its past along from another.
    if (&archive_ != hub.archive) {
      for (const pb::RecordingInfo& info : hub.archive->list()) start_[info.id()] = info.position();
    }
    std::vector<pb::RecordingInfo> candidates;
    for (const pb::RecordingInfo& info : archive_.list()) {
      // A game that is not connected counts from when it returns.
      if (named || info.has_ended() || info.live()) seen_.insert(info.id());
      if (!named) start_[info.id()] = info.position();
      if (named ? is_named(info) : info.live()) {
        Game& game = follow(named ? request.recording() : info.id(), store::never);
        if (!machines_of(game).empty()) candidates.push_back(info);
        if (named) break;
      }
    }
    if (candidates.size() > 1) throw ambiguous(candidates);
  }

  // True once there is nothing more to wait for.
  bool poll() {
    if (const std::uint64_t version = archive_.version(); std::exchange(listed_, version) != version) {
      follow_new_games();
    }
    for (Game& game : games_) {
      if (game.view.version() != game.recording->version()) game.view = game.recording->view();
      game.arrivals.advance(game.view, game.view.end(), [&](const auto& arrival) { consider(arrival); });
      if (!reply_.reached()) look_for_machine(game);
    }
    return reply_.reached() ||
           (!request_.recording().empty() && !games_.empty() && games_.front().view.info().has_ended());
  }

  // If the state was never reached because a name is wrong, says which.
  pb::WaitReply finish() {
    if (reply_.reached()) return reply_;
    if (games_.empty() && !request_.recording().empty())
      static_cast<void>(archive_.find(request_.recording()));
    if (games_.empty()) return reply_;
    const auto with_machine = std::ranges::find_if(games_, &Game::has_machine);
    store::View& view = (with_machine == games_.end() ? games_.front() : *with_machine).view;
    const auto machines = query::resolve_machines(view, request_.machine());
    static_cast<void>(state_path(view.catalog(), machines, request_.state()));
    if (machines.size() == 1) name(machines.front().id, machines.front().name);
    return reply_;
  }

 private:
  struct Game {
    std::shared_ptr<store::Recording> recording;
    store::View view;
    Arrivals arrivals;
    bool has_machine = false;
    Clock::time_point next_look{};
  };

  [[nodiscard]] bool is_named(const pb::RecordingInfo& info) const {
    return info.id().starts_with(model::lower_case(request_.recording()));
  }

  Game& follow(const std::string& id, model::Position start) {
    auto recording = archive_.find(id);
    const store::View view = recording->view();
    Game& game =
        games_.emplace_back(Game{recording, view, {request_.state(), view, std::min(start, view.end())}});
    game.arrivals.each_present(view, [&](const auto& arrival) { consider(arrival); });
    return game;
  }

  // One that came after the wait began is read from its start, even if it has ended since.
  void follow_new_games() {
    for (const pb::RecordingInfo& info : archive_.list()) {
      const auto known = start_.find(info.id());
      const model::Position start = known == start_.end() ? 0 : known->second;
      if (!info.live() && info.position() == start) continue;
      const bool wanted = request_.recording().empty() || (games_.empty() && is_named(info));
      if (seen_.insert(info.id()).second && wanted) follow(info.id(), start);
    }
  }

  [[nodiscard]] std::vector<query::Target> machines_of(const Game& game) const {
    const model::Machines& states = game.arrivals.states();
    std::vector<query::Target> machines;
    for (model::Slot slot = 1; slot < states.slot_count(); ++slot) {
      const model::Facts& facts = states.facts(slot);
      if (states.live(slot) && model::machine_matches(request_.machine(), facts.id, facts.name)) {
        machines.push_back({.chart = states.cells()[slot].chart});
      }
    }
    return machines;
  }

  // A chart with declared edges has declared its states too, so a wrong name need not wait for the deadline.
  bool look_for_machine(Game& game) const {
    if (game.has_machine || Clock::now() < game.next_look) return game.has_machine;
    game.next_look = Clock::now() + std::chrono::milliseconds(100);
    const std::vector<query::Target> machines = machines_of(game);
    const bool declared = std::ranges::none_of(machines, [&](const query::Target& machine) {
      return game.view.catalog().chart(machine.chart).edges.empty();
    });
    game.has_machine = !machines.empty();
    if (game.has_machine && declared && !model::is_glob(request_.machine())) {
      static_cast<void>(state_path(game.view.catalog(), machines, request_.state()));
    }
    return game.has_machine;
  }

  void consider(const Arrivals::Arrival& arrival) {
    if (reply_.reached() || !model::machine_matches(request_.machine(), arrival.machine, arrival.name))
      return;
    reply_.set_reached(true);
    reply_.set_time(store::to_seconds(arrival.time));
    name(arrival.machine, arrival.name);
  }

  void name(MachineId id, std::string_view name) {
    reply_.set_machine_id(raw(id));
    reply_.set_machine(std::string(name));
  }

  ingest::Archive& archive_;
  const pb::WaitRequest& request_;
  std::uint64_t listed_ = 0;
  // The recordings that are followed or passed over, and where each stood when the wait began.
  std::set<std::string> seen_;
  std::map<std::string, model::Position> start_;
  std::vector<Game> games_;
  pb::WaitReply reply_;
};

}  // namespace

pb::WaitReply wait_for_state(Hub& hub, const pb::WaitRequest& request, const std::stop_token& stop) {
  if (request.machine().empty() || request.state().empty()) {
    throw Error::invalid(R"(wait needs "machine" and "state")");
  }
  const Clock::time_point deadline = deadline_in(request.has_timeout() ? request.timeout() : default_timeout);
  Wait wait(hub, request);
  hub.changes.wait(stop, deadline, [&] { return wait.poll(); });
  return wait.finish();
}

}  // namespace statescope::control
