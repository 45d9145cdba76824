#include "clients/cli/grammar.hpp"

#include "clients/cli/commands.hpp"
#include "clients/cli/parameters.hpp"
#include "server/typed.hpp"

namespace statescope::cli {
namespace parameters {
namespace {

std::vector<Command> asking_commands() {
  return {
      {"machines",
       "Show the machines and their states at one moment",
       {"machines", "machines 'enemy/*' --state Chase --at 1:30", "machines north --values"},
       machines,
       Parameters{
           any_machine,
           chart,
           {"--state", "STATE", "Machines in this state", match<&pb::Match::mutable_state>},
           at,
           frame,
           {"--values", "", "Show their values and timers too", [](Options& o, Text) { o.values = true; }}} +
           common()},
      {"history",
       "List one machine's records, or search all",
       {"history north --last 10", "history 'enemy/*' --from Chase --to Idle",
        "history --kind refusal --start 90 --end 1:45"},
       history,
       filters() + range() +
           Parameters{{"--first,--limit", "N", "Only the first N rows",
                       [](Options& o, Text t) { o.first = parse_count(t, 1); }},
                      {"--last", "N", "Only the last N rows",
                       [](Options& o, Text t) { o.last = parse_count(t, 1); }},
                      unfolded} +
           common()},
      {"watch",
       "Print records as they happen, until the game ends",
       {"watch north", "watch --chart Enemy --enters Dead"},
       watch,
       filters() + range() + Parameters{unfolded} + common()},
      {"why",
       "Tell how a machine got to its state, and what it refused since",
       {"why enemy/7", "why north --at 12.5s"},
       why,
       Parameters{machine, at, frame} + common()},
      {"stats",
       "Show time in each state, and how often each transition was taken",
       {"stats", "stats Enemy --start 1:00", "stats Enemy --population 20"},
       stats,
       Parameters{{"CHART", "", "The default is every chart", chart.take},
                  chart,
                  {"--population", "N", "Show instead how many machines were in each state, at up to N times",
                   [](Options& o, Text t) { o.population_points = parse_count(t, 1, 8192); }}} +
           range() + common()},
      {"bookmarks", "List the moments that the game marked, and notes", {"bookmarks"}, bookmarks, common()},
      {"note",
       "Add a note to a recording",
       {"note 'the door stayed shut' --at 1:30"},
       note,
       Parameters{subject("TEXT", "What to note"), at, by} + common()},
      {"export",
       "Write records as CSV, JSON lines or a trace, or charts as a diagram",
       {"export --format csv > run.csv", "export 'enemy/*' --format perfetto -o trace.json",
        "export --chart Enemy --format dot | dot -Tsvg > enemy.svg"},
       export_recording,
       Parameters{
           {"--format", "FORMAT", "csv, jsonl, perfetto, mermaid or dot; the default follows -o, or is csv",
            store<&Options::format>},
           output} +
           filters() + range() + common()},
      {"clip",
       "Write a time range or some machines as a smaller recording",
       {"clip enemy/7 --start 1:20 --end 1:35 -o bug.statescope"},
       clip,
       Parameters{any_machine, chart, output} + range() + common()},
  };
}

void take_percent(Options& options, Text text) {
  std::string_view rest = trimmed(text);
  options.fail_under = take_number(rest);
  if (!options.fail_under || *options.fail_under < 0 || *options.fail_under > 100 ||
      !(rest.empty() || rest == "%")) {
    throw Failure(in_quotes(text) + " is not a percentage; write it like 80 or 92.5%");
  }
}

std::vector<Command> analysing_commands() {
  const Parameters among =
      Parameters{{recording.names, "ID|FILE|DIR",
                  "Recordings to read, one or more; the default is the newest", add_recording}} +
      selection() + Parameters{json};
  const auto over_many = [&](Command command) {
    command.parameters = command.parameters + among;
    command.take_more = add_recording;
    return command;
  };
  return {
      over_many(
          {"findings",
           "List what looks wrong: stuck, flapping, storm, cycle, unhandled, pileup",
           {"findings", "findings --watch", "findings -r run.statescope", "findings --game city --build 1.4"},
           findings,
           {chart,
            {"--watch", "", "Print each as it appears, until the game ends",
             [](Options& o, Text) { o.watch = true; }}}}),
      over_many({"coverage",
                 "Show which states, transitions and guard outcomes were reached",
                 {"coverage", "coverage -r runs/ --fail-under 90"},
                 coverage,
                 {chart, {"--fail-under", "PERCENT", "Exit with 1 if less is covered", take_percent}}}),
      over_many(
          {"totals", "Add up time in each state over recordings", {"totals --build 1.4"}, totals, {chart}}),
      {"diff",
       "Compare two recordings, or two builds",
       {"diff good.statescope bad.statescope", "diff build=1.4 build=1.5 --game city"},
       diff,
       Parameters{
           {"A", "", "An id, a file, a folder of files, or build=BUILD", store_path<&Options::subject>, true},
           {"B", "", "The same, for the other side", store_path<&Options::setting>, true},
           chart} +
           among},
      over_many({"check",
                 "Hold recordings to a file of rules",
                 {"check rules.toml", "check rules.toml -r run.statescope --junit report.xml"},
                 check,
                 {{"RULES", "", "A TOML file", store_path<&Options::subject>, true},
                  {"--junit", "FILE", "Also write the results as JUnit XML", output.take}}}),
      {"record",
       "Run a game or a test script with a private server, and return its exit code",
       {"record -o run.statescope -- ./game --level 3"},
       record,
       {{output.names, "FILE", "Where to save it; a folder of recordings, if there are several",
         output.take}}},
  };
}

Command break_command() {
  const Parameters settings{
      {"--if", "CONDITION", "Only if a value passes, as in 'health < 20'",
       [](Options& o, Text t) { *o.breakpoint.mutable_condition() = parse_condition(valid(t)); }},
      {"--hit-count", "N", "Stop from the Nth hit on",
       [](Options& o, Text t) { o.breakpoint.set_hit_count(parse_count(t, 1, UINT32_MAX)); }},
      {"--action", "ACTION", "pause (the default), pause-all, hook or trap",
       [](Options& o, Text t) { o.breakpoint.set_action(parse_action(t)); }}};
  const Parameters whose = Parameters{game} + common();
  return {"break",
          "Add, list and remove breakpoints",
          {"break add north --enters Red", "break list", "break remove 1"},
          list_breakpoints,
          whose,
          {{"add",
            "Stop when a record matches, in this run and later ones",
            {"break add north --enters Red",
             "break add --chart Enemy --event Hit --if 'health < 20' --action pause-all"},
            add_breakpoint,
            filters() + settings + whose},
           {"list", "List a game's breakpoints", {"break list --game city"}, list_breakpoints, whose},
           {"remove",
            "Remove a breakpoint",
            {"break remove 1", "break remove all"},
            remove_breakpoint,
            Parameters{subject("ID", "A breakpoint's id, or all")} + whose}}};
}

std::vector<Command> control_commands() {
  return {
      {"send",
       "Send an event",
       {"send north RedButton", "send 'enemy/*' Hit --data 25 --until Dead", "send --chart Enemy Alarm"},
       send_event,
       control({subject("EVENT", "The event's name"),
                {"--data", "JSON", "The event's payload", store<&Options::data>},
                until})},
      {"force",
       "Put a machine in a state",
       {"force north Red"},
       force_state,
       control({subject("STATE", "A path, or the unique end of one"),
                {"--data", "JSON", "A payload, for a state that needs one", store<&Options::data>},
                until})},
      {"set",
       "Change a tunable value, or a timer's length",
       {"set enemy/7 health 10", "set --chart Enemy sight 12.5"},
       set_value,
       control({subject("NAME", "The value's name"),
                {"VALUE", "", "Such as 3, true, angry, 1,2,3 or 500ms", store<&Options::setting>, true}})},
      {"pause",
       "Pause machines, or with none named the whole game",
       {"pause north", "pause --chart Enemy", "pause"},
       pause_machines,
       control({})},
      {"resume", "Let paused machines go on", {"resume north", "resume"}, resume_machines, control({until})},
      {"step",
       "Run a paused machine's next queued event, or else one update",
       {"step north"},
       step_machines,
       control({})},
      {"wait",
       "Wait until a machine is in a state, or passes through it",
       {"wait north Red --timeout 10s"},
       wait_for_state,
       Parameters{machine, subject("STATE", "A path, or the unique end of one"), timeout} + common()},
      break_command(),
  };
}

}  // namespace
}  // namespace parameters

Command grammar() {
  using namespace parameters;
  Command top{"statescope",
              "Shows what every state machine in a game is doing, records it, and lets you change it",
              {"serve", "machines", "why enemy/7", "send north RedButton", "history north -r bug.statescope"},
              nullptr,
              common()};
  for (const auto& group :
       {serving_commands(), asking_commands(), analysing_commands(), control_commands()}) {
    top.subcommands.insert(top.subcommands.end(), group.begin(), group.end());
  }
  return top;
}

}  // namespace statescope::cli
