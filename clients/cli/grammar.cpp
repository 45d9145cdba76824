#include "clients/cli/grammar.hpp"

#include <sstream>

#include "clients/cli/commands.hpp"
#include "clients/cli/parse.hpp"
#include "model/names.hpp"
#include "server/typed.hpp"

namespace statescope::cli {
namespace {

using Parameters = std::vector<Parameter>;
using Text = const std::string&;

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Protobuf refuses a whole message for one string that is not UTF-8.
std::string valid(Text text) { return model::repaired(text, 3 * text.size()); }

template <std::string Options::* field>
void store(Options& options, Text text) {
  options.*field = valid(text);
}

// A path is bytes.
template <std::string Options::* field>
void store_path(Options& options, Text text) {
  options.*field = text;
}

template <std::string* (pb::Match::*field)()>
void match(Options& options, Text text) {
  *(options.match.*field)() = valid(text);
}

void add_kinds(Options& options, Text text) {
  std::istringstream list(text);
  for (std::string kind; std::getline(list, kind, ',');) options.match.add_kinds(parse_kind(kind));
}

constexpr Parameter subject(const char* name, const char* help) {
  return {name, "", help, store<&Options::subject>, true};
}

constexpr Parameter recording{"-r,--recording", "ID|FILE",
                              "A recording's id or the start of one, or a file; the default is the newest",
                              store_path<&Options::recording>};
constexpr Parameter json{"--json", "", "Print one JSON object a line",
                         [](Options& o, Text) { o.json = true; }};
constexpr Parameter any_machine{"MACHINE", "", "A name, '#id' or a glob such as 'enemy/*'",
                                match<&pb::Match::mutable_machine>};
constexpr Parameter machine{any_machine.names, "", any_machine.help, any_machine.take, true};
constexpr Parameter chart{"--chart", "CHART", "Machines of this chart", match<&pb::Match::mutable_chart>};
constexpr Parameter at{"--at", "TIME", "The moment; the default is the latest",
                       [](Options& o, Text t) { o.at.set_time(parse_seconds(t)); }};
constexpr Parameter frame{"--frame", "N", "The moment, as the end of this frame",
                          [](Options& o, Text t) { o.at.set_frame(parse_count(t)); }};
constexpr Parameter by{"--by", "NAME", "The sender to record, if there is no token; the default is cli",
                       store<&Options::by>};
constexpr Parameter timeout{"--timeout", "TIME", "How long to wait; the default is 5s",
                            [](Options& o, Text t) { o.timeout = parse_seconds(t); }};
constexpr Parameter until{"--until", "STATE",
                          "Also wait until the machine is in this state, or has passed through it",
                          store<&Options::until>};
constexpr Parameter unfolded{"--unfolded", "", "List each repeat of a refusal",
                             [](Options& o, Text) { o.unfolded = true; }};
constexpr Parameter output{"-o,--output", "FILE", "Write to this file", store_path<&Options::output>};
constexpr Parameter game{"--game", "NAME", "The game; the default is that of the recording",
                         store<&Options::game>};

void take_port(Options& options, Text text) { options.port = parse_count(text, 0, UINT16_MAX); }

Parameters common() { return {recording, json}; }

void add_recording(Options& options, Text text) { options.recordings.push_back(text); }

// An empty filter, as from an unset variable, must not mean no filter.
std::string filled(Text text, Text earlier = {}) {
  if (!earlier.empty()) throw Failure("--game and --build take one name each");
  if (text.empty()) throw Failure("--game, --build and --tag need a name");
  return valid(text);
}

void add_tag(Options& options, Text text) {
  const std::string tag = filled(text);
  const std::size_t mark = std::min(tag.find('='), tag.size());
  (*options.among.mutable_tags())[tag.substr(0, mark)] = tag.substr(std::min(mark + 1, tag.size()));
}

Parameters selection() {
  return {{"--game", "NAME", "Every recording of this game",
           [](Options& o, Text t) { o.among.set_game(filled(t, o.among.game())); }},
          {"--build", "BUILD", "Every recording of this build",
           [](Options& o, Text t) { o.among.set_build(filled(t, o.among.build())); }},
          {"--tag", "KEY[=VALUE]", "Every recording with this tag", add_tag}};
}

Parameters range() {
  return {{"--start,--since", "TIME", "From this time on",
           [](Options& o, Text t) { o.range.set_start(parse_seconds(t)); }},
          {"--end,--until", "TIME", "Up to and including this time",
           [](Options& o, Text t) { o.range.set_end(parse_seconds(t)); }}};
}

Parameters filters() {
  return {any_machine,
          chart,
          {"--kind", "KIND,...", "Such as transition, refusal, began, ended or value", add_kinds},
          {"--from", "STATE", "From this state, or one inside it", match<&pb::Match::mutable_from>},
          {"--to", "STATE", "To this state, or one inside it", match<&pb::Match::mutable_to>},
          {"--state", "STATE", "From or to this state", match<&pb::Match::mutable_state>},
          {"--enters", "STATE", "Into this state from outside it", match<&pb::Match::mutable_enters>},
          {"--exits", "STATE", "Out of this state", match<&pb::Match::mutable_exits>},
          {"--event", "EVENT", "With this event", match<&pb::Match::mutable_event>},
          {"--reason", "REASON", "Refused for this reason, such as 'guards refused'",
           [](Options& o, Text t) { o.match.set_reason(parse_reason(t)); }}};
}

Parameters control(const Parameters& own) {
  return Parameters{any_machine} + own + Parameters{chart, timeout, by} + common();
}

Parameters nats(const char* purpose) {
  return {
      {"--nats", "URLS", purpose, [](Options& o, Text t) { o.fleet.urls = t; }},
      {"--nats-creds", "FILE",
       "A NATS user's .creds file; or set STATESCOPE_NATS_AUTH to USER:PASSWORD or a token",
       [](Options& o, Text t) { o.fleet.credentials_file = t; }},
      {"--nats-ca", "FILE", "Use TLS with NATS, and trust this PEM authority",
       [](Options& o, Text t) { o.fleet.ca_file = t; }},
      {"--nats-cert", "FILE", "A PEM certificate to show to NATS",
       [](Options& o, Text t) { o.fleet.certificate_file = t; }},
      {"--nats-key", "FILE", "That certificate's PEM key", [](Options& o, Text t) { o.fleet.key_file = t; }}};
}

Command token_command() {
  const Parameters where =
      Parameters{{"--data", "DIR", "Work on a server's data folder, which takes no admin's token",
                  [](Options& o, Text t) {
                    if (t.empty()) throw Failure("--data needs a folder");
                    o.data_folder = t;
                  }},
                 json} +
      nats("Work on a fleet's tokens in NATS, which takes no admin's token");
  return {
      "token",
      "Add, list and revoke tokens",
      {"token add qa --role view", "token list", "token revoke qa"},
      list_tokens,
      where,
      {{"add",
        "Make a token, and print it this once",
        {"token add qa --role view", "token add owner --role admin --data ./recordings"},
        add_token,
        Parameters{subject("NAME", "Whose it is; commands are recorded under this name"),
                   {"--role", "ROLE", "report (for games), view, control or admin", store<&Options::role>}} +
            where},
       {"list", "List the tokens' names and roles", {"token list"}, list_tokens, where},
       {"revoke",
        "Revoke a token, and end its connections and logins",
        {"token revoke qa"},
        revoke_token,
        Parameters{subject("NAME", "The token's name")} + where}}};
}

std::vector<Command> serving_commands() {
  const Parameters by_id =
      Parameters{{"ID", "", "A recording's id, or the start of one", store<&Options::subject>}} + common();
  return {
      {"serve",
       "Record games, and serve the dashboard and the API",
       {"serve", "serve --port 0 --data ./recordings"},
       serve,
       Parameters{
           {"--port", "N", "The default is 7867; 0 takes a free one", take_port},
           {"--bind", "ADDR", "The default is 127.0.0.1; beyond loopback, as 0.0.0.0, tokens are needed",
            store<&Options::bind>},
           {"--public-url", "URL", "Its address behind a reverse proxy; tokens are needed",
            [](Options& o, Text t) { o.public_url = t; }},
           {"--tls-cert", "FILE", "Serve https, with this PEM certificate",
            [](Options& o, Text t) { o.certificate_file = t; }},
           {"--tls-key", "FILE", "The certificate's PEM key", [](Options& o, Text t) { o.key_file = t; }},
           {"--allow-origin", "ORIGIN", "Let a web game from this origin report; may be repeated",
            [](Options& o, Text t) { o.game_origins.push_back(t); }},
           {"--data", "DIR", "Where recordings are kept; the default is your user data folder",
            store_path<&Options::data_folder>},
           {"--max-age", "TIME",
            "Delete recordings that ended longer ago than this, such as 30d, unless pinned",
            [](Options& o, Text t) { o.retention.max_age.emplace(parse_age(t)); }},
           {"--max-size", "SIZE",
            "Delete the oldest recordings while all take more than this, such as 20GB, unless pinned",
            [](Options& o, Text t) { o.retention.max_bytes = parse_size(t); }},
           {"--keep-free", "SIZE",
            "Stop recording below this much free space; the default is 1GB, or a tenth of a small disk",
            [](Options& o, Text t) { o.retention.keep_free = parse_size(t); }},
           {"--cache-size", "SIZE", "With --nats, how much to keep of closed recordings; the default is 10GB",
            [](Options& o, Text t) { o.fleet.cache_bytes = parse_size(t); }},
           {"--nats-streams", "N", "With --nats, how many streams to spread batches over; the default is 16",
            [](Options& o, Text t) { o.fleet.batch_streams = parse_count(t, 1, 1024); }}} +
           nats("Be one server of a fleet, on these NATS nodes, with commas between")},
      {"open",
       "Show a recording's file in the dashboard",
       {"open bug.statescope"},
       open_recording,
       {{"FILE", "", "It is copied to the running server, or else served until Ctrl-C",
         store_path<&Options::subject>, true},
        {"--port", "N", "Serve it on this port, even if a server is running", take_port},
        json}},
      {"recover",
       "Send the last records of crashed games from their spools to the server",
       {"recover", "recover -o crashes"},
       recover,
       {{output.names, "FOLDER", "Write them as recordings to this folder, and keep the spools", output.take},
        json}},
      {"ls",
       "List recordings, newest first",
       {"ls", "ls -r bug.statescope --json"},
       list_recordings,
       selection() + common()},
      {"rm", "Delete a recording from the server", {"rm 3f9c"}, remove_recording, by_id},
      {"pin", "Keep a recording from being deleted; the default is the newest", {"pin 3f9c"}, pin, by_id},
      {"unpin", "Let a pinned recording be deleted again", {"unpin 3f9c"}, unpin, by_id},
      token_command(),
  };
}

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

Command grammar() {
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
