// Commands to a running game, and wait.
#include <algorithm>

#include "clients/cli/commands.hpp"
#include "clients/cli/parse.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "model/names.hpp"
#include "server/export/json_object.hpp"
#include "server/export/row_format.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;
using Result = pb::CommandReply::Result;

std::string result_json(const Result& result) {
  JsonObject row;
  row.text("machine", result.machine())
      .flag("taken", result.taken())
      .text("reason", exports::word(result.reason()))
      .list("states", result.states(), exports::json_string)
      .text("message", result.message())
      .integer("machine_id", result.machine_id());
  if (result.has_reached()) row.flag("reached", result.reached());
  return row.str();
}

bool says_more(const Result& result) {
  return !result.message().empty() && result.message() != exports::word(result.reason());
}

std::vector<Cell> result_cells(const Result& result) {
  Cell outcome = result.taken() ? Cell{"taken", Colour::good}
                                : Cell{std::string(exports::word(result.reason())), Colour::notice};
  if (result.has_reached()) {
    outcome = {outcome.text + (result.reached() ? ", reached" : ", not reached"),
               result.reached() ? Colour::good : Colour::bad};
  }
  return {result.machine_id() == 0 ? Cell{"all machines"} : Cell{result.machine()},
          outcome,
          {comma_list(result.states(), std::identity())},
          {says_more(result) ? result.message() : ""}};
}

bool succeeded(const Result& result) { return result.has_reached() ? result.reached() : result.taken(); }

bool mistyped(const Result& result) {
  return result.reason() == pb::REASON_UNKNOWN_STATE || result.reason() == pb::REASON_UNKNOWN_VALUE ||
         result.reason() == pb::REASON_BAD_VALUE;
}

// One verb: its name, and its fields in Request and Reply.
struct Verb {
  std::string_view name;
  pb::CommandRequest* (pb::Request::*request)();
  const pb::CommandReply& (pb::Reply::*reply)() const;
};

Exit run(const Options& options, const Verb& verb, pb::CommandRequest command = {}) {
  Source source(options.recording);
  source.need_server(verb.name);
  command.set_machine(options.match.machine());
  command.set_chart(options.match.chart());
  command.set_by(options.by);
  command.set_until(options.until);
  if (options.timeout == 0) throw Failure("a command needs time to reach the game; give a --timeout above 0");
  command.set_timeout(options.timeout.value_or(0));
  pb::Request request;
  *(request.*verb.request)() = std::move(command);
  const pb::Reply reply = source.call(request);
  const auto& results = (reply.*verb.reply)().results();

  const bool explained = std::ranges::any_of(results, says_more);
  const bool wrong = !results.empty() && std::ranges::all_of(results, mistyped);
  if (options.json || !wrong) {
    Table(options.json, {{"MACHINE"}, {"OUTCOME"}, {"STATES"}, {explained ? "WHY" : ""}})
        .print(results, result_json, result_cells);
  }
  if (wrong) throw Failure(results[0].message());
  return std::ranges::all_of(results, succeeded) ? Exit::yes : Exit::no;
}

// The value that `set` means, if the game has defined one of that name.
std::optional<pb::ValueDef> definition_of(const Options& options) {
  Source source(options.recording);
  source.pin(options.match.machine(), Source::Among::live);
  pb::Request request;
  std::string chart_name = options.match.chart();
  if (chart_name.empty()) {
    request.mutable_machines()->add_machines(options.match.machine());
    request.mutable_machines()->set_limit(1);
    const pb::Reply reply = source.call(request);
    if (!reply.machines().machines().empty()) chart_name = reply.machines().machines(0).chart();
  }
  request.mutable_charts();
  const pb::Reply reply = source.call(request);
  for (const pb::ChartInfo& chart : reply.charts().charts()) {
    for (const pb::ValueDef& value : chart.values()) {
      if (model::same_name(chart.name(), chart_name) && model::same_name(value.name(), options.subject))
        return value;
    }
  }
  return std::nullopt;
}

}  // namespace

Exit send_event(const Options& options) {
  pb::CommandRequest command;
  command.set_event(options.subject);
  command.set_data(options.data);
  return run(options, {"send", &pb::Request::mutable_send, &pb::Reply::send}, command);
}

Exit force_state(const Options& options) {
  pb::CommandRequest command;
  command.set_state(options.subject);
  command.set_data(options.data);
  return run(options, {"force", &pb::Request::mutable_force, &pb::Reply::force}, command);
}

Exit set_value(const Options& options) {
  const std::optional<pb::ValueDef> definition = definition_of(options);
  pb::CommandRequest command;
  command.set_name(options.subject);
  command.set_data(setting_json(options.setting, definition ? &*definition : nullptr));
  return run(options, {"set", &pb::Request::mutable_set, &pb::Reply::set}, command);
}

Exit pause_machines(const Options& options) {
  return run(options, {"pause", &pb::Request::mutable_pause, &pb::Reply::pause});
}

Exit resume_machines(const Options& options) {
  return run(options, {"resume", &pb::Request::mutable_resume, &pb::Reply::resume});
}

Exit step_machines(const Options& options) {
  return run(options, {"step", &pb::Request::mutable_step, &pb::Reply::step});
}

Exit wait_for_state(const Options& options) {
  Source source(options.recording);
  source.need_server("wait");
  pb::Request request;
  pb::WaitRequest& asked = *request.mutable_wait();
  asked.set_machine(options.match.machine());
  asked.set_state(options.subject);
  if (options.timeout) asked.set_timeout(*options.timeout);
  const pb::WaitReply reply = source.call(request).wait();
  const std::string& machine = reply.machine().empty() ? asked.machine() : reply.machine();
  if (options.json) {
    print(JsonObject()
              .text("machine", machine)
              .text("state", asked.state())
              .flag("reached", reply.reached())
              .json("time", reply.reached() ? exports::decimal_seconds(reply.time()) : "null")
              .integer("machine_id", reply.machine_id())
              .str() +
          '\n');
  } else if (reply.reached()) {
    print(exports::harmless(machine + " entered " + asked.state() + " at " + short_seconds(reply.time()) +
                            " s") +
          '\n');
  } else {
    tell(machine + " did not reach " + asked.state() + " before the timeout, or before its game ended");
  }
  return reply.reached() ? Exit::yes : Exit::no;
}

}  // namespace statescope::cli
