// machines and why.
#include <map>
#include <thread>

#include "clients/cli/commands.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "server/export/json_object.hpp"
#include "server/export/row_format.hpp"
#include "server/query/brief.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;
using Values = google::protobuf::RepeatedPtrField<pb::NamedValue>;

constexpr std::uint32_t page_machines = 100'000;

// By name.
std::string values_json(const Values& values) {
  JsonObject object;
  for (const pb::NamedValue& named : values) {
    object.json(named.name(), exports::json_value(exports::value_of(named.value())));
  }
  return object.str();
}

JsonObject machine_json(const pb::MachineInfo& machine, bool all_paused = false) {
  using Leaf = pb::MachineInfo::Leaf;
  return JsonObject()
      .integer("id", machine.id())
      .text("name", machine.name())
      .text("chart", machine.chart())
      .list("states", machine.states(), [](const Leaf& leaf) { return exports::json_string(leaf.path()); })
      .list("since", machine.states(),
            [](const Leaf& leaf) { return exports::decimal_seconds(leaf.since()); })
      .flag("paused", machine.paused() || all_paused)
      .seconds("began", machine.began());
}

std::vector<Cell> machine_cells(const pb::MachineInfo& machine, const pb::MachinesReply& page) {
  double since = 0;
  for (const auto& leaf : machine.states()) since = std::max(since, leaf.since());
  Cell states{comma_list(machine.states(), [](const auto& leaf) { return leaf.path(); }), Colour::good};
  if (machine.states().empty()) states = {page.has_gap() ? "unknown" : "none", Colour::dim};
  if (machine.paused() || page.paused()) states = {states.text + " (paused)", Colour::notice};
  return {{'#' + std::to_string(machine.id()), Colour::dim},
          {machine.name()},
          {machine.chart()},
          states,
          {machine.states().empty() ? "" : short_seconds(page.time() - since)},
          {comma_list(machine.values(), [](const pb::NamedValue& named) {
            return named.name() + '=' + query::brief(exports::value_of(named.value()));
          })}};
}

std::string record_json(const pb::Record& record) { return exports::json_rows.row(record); }

std::string entry_json(const pb::InspectReply& entry) {
  JsonObject before;
  for (const pb::NamedValue& named : entry.values()) {
    if (named.changed()) before.json(named.name(), exports::json_value(exports::value_of(named.before())));
  }
  return JsonObject()
      .json("record", record_json(entry.record()))
      .list("causes", entry.causes(), record_json)
      .json("values", values_json(entry.values()))
      .json("changed_from", before.str())
      .str();
}

// A game records values between transitions only while a client follows them.
void refresh_values(Source& source, pb::Request request) {
  constexpr std::chrono::milliseconds a_few_frames{200};
  request.set_since(0);
  source.call(request);
  std::this_thread::sleep_for(a_few_frames);
}

// A timer's length belongs to a chart, and is set through any of its machines.
void add_timers(Source& source, const pb::Moment& at, pb::MachinesReply& page) {
  pb::Request request;
  *request.mutable_charts()->mutable_at() = at;
  const pb::Reply reply = source.call(request);
  std::map<std::uint32_t, Values> timers;
  for (const pb::ChartInfo& chart : reply.charts().charts()) {
    for (const pb::ChartInfo::Edge& edge : chart.edges()) {
      if (edge.timer().empty()) continue;
      pb::NamedValue& timer = *timers[chart.id()].Add();
      timer.set_name(edge.timer());
      timer.mutable_value()->set_number(edge.after());
    }
  }
  for (pb::MachineInfo& machine : *page.mutable_machines())
    machine.mutable_values()->MergeFrom(timers[machine.chart_id()]);
}

}  // namespace

Exit machines(const Options& options) {
  Source source(options.recording);
  const bool live = source.pin(options.match.machine()).live();
  pb::Request request;
  pb::MachinesRequest& asked = *request.mutable_machines();
  *asked.mutable_at() = options.at;
  if (!options.match.machine().empty()) asked.add_machines(options.match.machine());
  asked.set_chart(options.match.chart());
  asked.set_state(options.match.state());
  asked.set_values(options.values);
  asked.set_limit(page_machines);
  if (options.values && live && options.at.at_case() == pb::Moment::AT_NOT_SET)
    refresh_values(source, request);

  Table table(
      options.json,
      {{"ID", true}, {"NAME"}, {"CHART"}, {"STATES"}, {"FOR", true}, {options.values ? "VALUES" : ""}});
  for (;;) {
    pb::Reply reply = source.call(request);
    pb::MachinesReply& page = *reply.mutable_machines();
    if (options.values && !page.has_gap()) add_timers(source, asked.at(), page);
    table.print(
        page.machines(),
        [&](const pb::MachineInfo& machine) {
          JsonObject row = machine_json(machine, page.paused());
          if (options.values) row.json("values", values_json(machine.values()));
          return row.str();
        },
        [&](const pb::MachineInfo& machine) { return machine_cells(machine, page); });
    asked.set_offset(asked.offset() + page.machines_size());
    if (page.machines().empty() || asked.offset() >= page.total()) {
      if (page.has_gap()) tell("this moment lies in a gap, so the states are unknown");
      if (table.blank())
        tell("no such machine is live at " + short_seconds(page.time()) + " s; --at picks another moment");
      return Exit::yes;
    }
    // Later pages must show the first one's moment, though the game goes on.
    if (!page.has_gap()) asked.mutable_at()->set_position(page.position() - 1);
  }
}

Exit why(const Options& options) {
  Source source(options.recording);
  source.pin(options.match.machine());
  pb::Request request;
  request.mutable_why()->set_machine(options.match.machine());
  *request.mutable_why()->mutable_at() = options.at;
  const pb::WhyReply reply = source.call(request).why();
  if (options.json) {
    print(machine_json(reply.machine())
              .text("machine", reply.machine().name())
              .seconds("time", reply.time())
              .list("lines", reply.lines(), exports::json_string)
              .list("entries", reply.entries(), entry_json)
              .list("refusals", reply.refusals(), record_json)
              .str() +
          '\n');
  } else {
    for (const std::string& line : reply.lines()) print(exports::harmless(line) + '\n');
  }
  return Exit::yes;
}

}  // namespace statescope::cli
