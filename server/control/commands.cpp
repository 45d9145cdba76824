#include "server/control/commands.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/detail.hpp"
#include "model/names.hpp"
#include "model/words.hpp"
#include "server/control/arguments.hpp"
#include "server/control/arrivals.hpp"
#include "server/control/targets.hpp"
#include "server/store/recording.hpp"

namespace statescope::control {
namespace {

using query::Target;
using Result = pb::Outcome::Result;

// All but its machines.
pb::Command command_for(pb::Verb verb, const pb::CommandRequest& request) {
  const std::string word(model::word(static_cast<Verb>(verb)));
  const auto needed = [&](const std::string& text, const std::string& field) {
    if (text.empty()) throw Error::invalid(word + " needs \"" + field + "\"");
    expect_short(text, field);
    return text;
  };
  pb::Command command;
  command.set_verb(verb);
  if (verb == pb::VERB_SEND) command.set_name(needed(request.event(), "event"));
  if (verb == pb::VERB_FORCE) command.set_name(needed(request.state(), "state"));
  if (verb == pb::VERB_SET) command.set_name(needed(request.name(), "name"));
  if (verb == pb::VERB_SET) needed(request.data(), "data");
  if ((!command.name().empty() || !request.until().empty()) && request.chart().empty()) {
    needed(request.machine(), "machine");
  }
  if (const pb::Value value = value_from_json(request.data());
      value.value_case() != pb::Value::VALUE_NOT_SET) {
    *command.mutable_value() = value;
  }
  command.set_by(request.by().empty() ? "api" : needed(request.by(), "by"));
  return command;
}

Result refusal(pb::Reason reason, const std::string& message) {
  Result result;
  result.set_reason(reason);
  result.set_message(message);
  return result;
}

// For a game that gave a reason and no sentence.
std::string explain(pb::Reason reason, const model::Catalog& catalog, ChartId chart,
                    const std::string& name) {
  if (reason == pb::REASON_UNKNOWN_STATE) return catalog.chart(chart).no_such_state(name);
  if (reason == pb::REASON_UNKNOWN_EVENT) return catalog.chart(chart).no_such_event(name);
  if (reason != pb::REASON_UNKNOWN_VALUE) return std::string(model::word(static_cast<Reason>(reason)));
  model::Nearest nearest(name);
  for (std::uint32_t id = 1; id <= catalog.value_count(); ++id) {
    if (catalog.value(ValueId{id}).chart == chart) nearest.consider(catalog.value(ValueId{id}).name);
  }
  return "no value \"" + name + "\" in chart " + catalog.chart(chart).name + nearest.hint();
}

// The command ran, or is queued in the machine, so something may yet come of it.
bool may_lead_on(const Result& result) {
  switch (result.reason()) {
    case pb::REASON_UNKNOWN_STATE:
    case pb::REASON_UNKNOWN_EVENT:
    case pb::REASON_UNKNOWN_VALUE:
    case pb::REASON_BAD_VALUE:
    case pb::REASON_ENDED:
    case pb::REASON_NOT_ALLOWED:
    case pb::REASON_UNSUPPORTED:
    case pb::REASON_EXPIRED:
    case pb::REASON_NO_ANSWER:
      return false;
    default:
      return true;
  }
}

// Where each slot's first record from this sender lies, between two positions.
std::unordered_map<model::Slot, model::Position> caused_by(const store::View& view, std::string_view sender,
                                                           model::Position first, model::Position end) {
  std::unordered_map<model::Slot, model::Position> found;
  for (std::size_t block = view.block_at(first); block < view.block_count() && view.block(block).first < end;
       ++block) {
    const auto records = view.records(block);
    if (!records) continue;
    for (const model::DetailRef& detail :
         records->details_from(std::max(first, records->first) - records->first)) {
      if (model::read_detail(records->bytes_of(detail)).by != sender) continue;
      found.try_emplace(records->slots[detail.index], records->first + detail.index);
    }
  }
  return found;
}

class Run {
 public:
  Run(Hub& hub, pb::Verb verb, const pb::CommandRequest& request, const std::stop_token& stop)
      : hub_(hub),
        stop_(stop),
        deadline_(deadline_in(request.timeout() == 0 ? default_timeout : request.timeout())),
        command_(command_for(verb, request)),
        targets_(find_targets(hub, request)),
        by_name_(targets_.recording->summary().by_name) {
    // A game that sends names has states that the recording has yet to see.
    if (by_name_) return;
    const model::Catalog& catalog = targets_.view.catalog();
    if (verb == pb::VERB_FORCE) command_.set_name(state_path(catalog, targets_.machines, command_.name()));
    if (!request.until().empty()) static_cast<void>(state_path(catalog, targets_.machines, request.until()));
  }

  void ask_game() {
    const pb::RecordingInfo info = targets_.view.info();
    if (!targets_.machines.front().live) {
      results_.assign(targets_.machines.size(), refusal(pb::REASON_ENDED, "the machine has ended"));
    } else if (!info.allow_control()) {
      results_.assign(targets_.machines.size(), refusal(pb::REASON_NOT_ALLOWED, how_to_allow_control));
    } else {
      for (const Target& machine : targets_.machines) {
        command_.add_machines(raw(machine.id));
        if (by_name_) command_.add_names(machine.name);
      }
      ++hub_.counters.commands;
      Games::Answer answer = hub_.games.run(info.id(), command_, deadline_, stop_);
      results_ = std::move(answer.results);
      answered_at_ = answer.position;
    }
  }

  [[nodiscard]] pb::CommandReply reply() const {
    const store::View view = targets_.recording->view();
    std::shared_ptr<const model::Machines> states;
    pb::CommandReply reply;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      const Target& machine = targets_.machines[i];
      const Result& result = results_[i];
      const model::ChartDef& chart = view.catalog().chart(machine.chart);
      pb::CommandReply::Result& row = *reply.add_results();
      row.set_machine_id(raw(machine.id));
      row.set_machine(machine.name);
      row.set_taken(result.taken());
      row.set_reason(result.reason());
      row.set_message(result.message().empty()
                          ? explain(result.reason(), view.catalog(), machine.chart, command_.name())
                          : result.message());
      for (const std::uint32_t state : result.states()) {
        if (state - 1 < chart.states.size()) row.add_states(std::string(chart.path(StateId{state})));
      }
      if (!result.states().empty()) continue;
      if (!states) states = view.last_states();
      if (!is_live(*states, machine)) continue;
      for (const model::Leaf& leaf : states->leaves(machine.slot))
        row.add_states(std::string(chart.path(leaf.state)));
    }
    return reply;
  }

  // Reads from before the command was sent, so nothing is missed. A visit to the state counts from the
  // command's first record on, so one just before it is not mistaken for its result.
  void await(const std::string& state, pb::CommandReply& reply) const {
    for (auto& row : *reply.mutable_results()) row.set_reached(false);
    if (!answered_at_) return;
    store::View view = targets_.recording->view();
    Arrivals arrivals(state, view, targets_.view.end());
    std::unordered_map<MachineId, int> waiting;
    const auto reach = [&](const Arrivals::Arrival& arrival) {
      if (const auto row = waiting.extract(arrival.machine))
        reply.mutable_results(row.mapped())->set_reached(true);
    };
    for (int i = 0; i < reply.results_size(); ++i) {
      const Target& machine = targets_.machines[i];
      if (may_lead_on(results_[i])) waiting[machine.id] = i;
      for (const std::uint32_t leaf : results_[i].states()) {
        if (arrivals.holds(view.catalog().chart(machine.chart), StateId{leaf}))
          reach({.machine = machine.id});
      }
    }
    const auto starts = caused_by(view, command_.by(), targets_.view.end(), *answered_at_);
    arrivals.advance(view, *answered_at_, [&](const Arrivals::Arrival& arrival) {
      const auto start = starts.find(arrival.slot);
      if (start != starts.end() && start->second <= arrival.position) reach(arrival);
    });
    arrivals.each_present(view, reach);
    const std::string recording = view.info().id();
    const auto is_over = [&] {
      view = targets_.recording->view();
      arrivals.advance(view, view.end(), reach);
      std::erase_if(waiting, [&](const auto& row) {
        return !is_live(arrivals.states(), targets_.machines[row.second]);
      });
      return waiting.empty() || view.info().has_ended();
    };
    hub_.changes.wait(stop_, deadline_, is_over, recording);
  }

 private:
  static bool is_live(const model::Machines& states, const Target& machine) {
    return states.live(machine.slot) && states.facts(machine.slot).id == machine.id;
  }

  Hub& hub_;
  std::stop_token stop_;
  Clock::time_point deadline_;
  pb::Command command_;
  Targets targets_;
  bool by_name_;
  // One for each of the targets.
  std::vector<Result> results_;
  std::optional<model::Position> answered_at_;
};

}  // namespace

pb::CommandReply run_command(Hub& hub, pb::Verb verb, const pb::CommandRequest& request,
                             const std::stop_token& stop) {
  Run run(hub, verb, request, stop);
  run.ask_game();
  pb::CommandReply reply = run.reply();
  if (!request.until().empty()) run.await(request.until(), reply);
  return reply;
}

}  // namespace statescope::control
