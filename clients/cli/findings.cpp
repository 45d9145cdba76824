// findings, once or as they appear.
#include <map>
#include <thread>
#include <tuple>

#include "clients/cli/commands.hpp"
#include "clients/cli/live_game.hpp"
#include "clients/cli/shelf.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "server/error.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

std::string finding_json(const pb::Finding& finding) {
  return exports::JsonObject()
      .text("kind", finding.kind())
      .text("machine", finding.machine())
      .seconds("time", finding.time())
      .text("message", finding.message())
      .text("chart", finding.chart())
      .text("subject", finding.subject())
      .integer("machine_id", finding.machine_id())
      .integer("machines", finding.machines())
      .list("examples", finding.examples(),
            [](const auto& machine) { return exports::json_string(machine.name()); })
      .text("recording", finding.recording())
      .integer("recordings", finding.recordings())
      .str();
}

void add_finding(Table& table, const pb::Finding& finding, int recordings) {
  table.add(finding, finding_json, [&](const pb::Finding&) -> std::vector<Cell> {
    const std::string where = " (in " + finding.recording() + "; " + std::to_string(finding.recordings()) +
                              " of " + std::to_string(recordings) + " recordings)";
    return {{finding.kind(), Colour::bad},
            {short_seconds(finding.time())},
            {std::to_string(finding.machines())},
            {finding.message() + (recordings > 1 ? where : "")}};
  });
}

std::string recording_to_follow(const Options& options) {
  if (options.among.ByteSizeLong() != 0 ||
      options.recordings.size() + (options.recording.empty() ? 0 : 1) > 1)
    throw Failure("--watch follows one recording; name it with -r, or name none for the newest live game");
  if (!options.recordings.empty()) return options.recordings.front();
  return options.recording.empty() ? game_to_watch().recording : options.recording;
}

// Prints each finding when it appears, until the game ends.
void follow_findings(Options options, Table& table) {
  options.recording = recording_to_follow(options);
  options.recordings.clear();
  Source source(options.recording);
  std::map<std::tuple<std::string, std::string, std::string>, std::string> shown;
  for (;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
    const pb::RecordingInfo info = source.pin();
    const bool over = info.has_ended() || source.is_file();
    pb::Reply reply;
    try {
      reply = Shelf(options).ask(&pb::Request::mutable_findings);
    } catch (const Error& error) {
      if (over || !may_yet_appear(error, info)) throw;
    }
    auto gone = std::exchange(shown, {});
    for (const pb::Finding& finding : reply.findings().findings()) {
      const std::tuple fault{finding.kind(), finding.chart(), finding.subject()};
      if (gone.erase(fault) == 0) add_finding(table, finding, 1);
      shown[fault] = finding.message();
    }
    table.flush();
    for (const auto& [fault, message] : gone) tell("no longer a finding: " + message);
    if (over) return;
  }
}

}  // namespace

Exit findings(const Options& options) {
  Table table(options.json, {{"KIND", false, options.watch ? 9U : 0U},
                             {"TIME", true, options.watch ? 8U : 0U},
                             {"MACHINES", true},
                             {"EVIDENCE"}});
  if (options.watch) {
    follow_findings(options, table);
  } else {
    const pb::FindingsReply reply = Shelf(options).ask(&pb::Request::mutable_findings).findings();
    for (const pb::Finding& finding : reply.findings()) add_finding(table, finding, reply.recordings_size());
    table.flush();
  }
  if (table.blank()) tell("no findings");
  return Exit::yes;
}

}  // namespace statescope::cli
