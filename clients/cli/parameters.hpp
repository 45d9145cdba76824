// The options and arguments that several commands share.
#pragma once

#include <sstream>

#include "clients/cli/grammar.hpp"
#include "clients/cli/parse.hpp"
#include "model/names.hpp"

namespace statescope::cli::parameters {

using Parameters = std::vector<Parameter>;
using Text = const std::string&;

inline Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Protobuf refuses a whole message for one string that is not UTF-8.
inline std::string valid(Text text) { return model::repaired(text, 3 * text.size()); }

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

inline void add_kinds(Options& options, Text text) {
  std::istringstream list(text);
  for (std::string kind; std::getline(list, kind, ',');) options.match.add_kinds(parse_kind(kind));
}

constexpr Parameter subject(const char* name, const char* help) {
  return {name, "", help, store<&Options::subject>, true};
}

inline constexpr Parameter recording{
    "-r,--recording", "ID|FILE", "A recording's id or the start of one, or a file; the default is the newest",
    store_path<&Options::recording>};
inline constexpr Parameter json{"--json", "", "Print one JSON object a line",
                                [](Options& o, Text) { o.json = true; }};
inline constexpr Parameter any_machine{"MACHINE", "", "A name, '#id' or a glob such as 'enemy/*'",
                                       match<&pb::Match::mutable_machine>};
inline constexpr Parameter machine{any_machine.names, "", any_machine.help, any_machine.take, true};
inline constexpr Parameter chart{"--chart", "CHART", "Machines of this chart",
                                 match<&pb::Match::mutable_chart>};
inline constexpr Parameter at{"--at", "TIME", "The moment; the default is the latest",
                              [](Options& o, Text t) { o.at.set_time(parse_seconds(t)); }};
inline constexpr Parameter frame{"--frame", "N", "The moment, as the end of this frame",
                                 [](Options& o, Text t) { o.at.set_frame(parse_count(t)); }};
inline constexpr Parameter by{
    "--by", "NAME", "The sender to record, if there is no token; the default is cli", store<&Options::by>};
inline constexpr Parameter timeout{"--timeout", "TIME", "How long to wait; the default is 5s",
                                   [](Options& o, Text t) { o.timeout = parse_seconds(t); }};
inline constexpr Parameter until{"--until", "STATE",
                                 "Also wait until the machine is in this state, or has passed through it",
                                 store<&Options::until>};
inline constexpr Parameter unfolded{"--unfolded", "", "List each repeat of a refusal",
                                    [](Options& o, Text) { o.unfolded = true; }};
inline constexpr Parameter output{"-o,--output", "FILE", "Write to this file", store_path<&Options::output>};
inline constexpr Parameter game{"--game", "NAME", "The game; the default is that of the recording",
                                store<&Options::game>};

inline Parameters common() { return {recording, json}; }

inline void add_recording(Options& options, Text text) { options.recordings.push_back(text); }

// An empty filter, as from an unset variable, must not mean no filter.
inline std::string filled(Text text, Text earlier = {}) {
  if (!earlier.empty()) throw Failure("--game and --build take one name each");
  if (text.empty()) throw Failure("--game, --build and --tag need a name");
  return valid(text);
}

inline void add_tag(Options& options, Text text) {
  const std::string tag = filled(text);
  const std::size_t mark = std::min(tag.find('='), tag.size());
  (*options.among.mutable_tags())[tag.substr(0, mark)] = tag.substr(std::min(mark + 1, tag.size()));
}

inline Parameters selection() {
  return {{"--game", "NAME", "Every recording of this game",
           [](Options& o, Text t) { o.among.set_game(filled(t, o.among.game())); }},
          {"--build", "BUILD", "Every recording of this build",
           [](Options& o, Text t) { o.among.set_build(filled(t, o.among.build())); }},
          {"--tag", "KEY[=VALUE]", "Every recording with this tag", add_tag}};
}

inline Parameters range() {
  return {{"--start,--since", "TIME", "From this time on",
           [](Options& o, Text t) { o.range.set_start(parse_seconds(t)); }},
          {"--end,--until", "TIME", "Up to and including this time",
           [](Options& o, Text t) { o.range.set_end(parse_seconds(t)); }}};
}

inline Parameters filters() {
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

inline Parameters control(const Parameters& own) {
  return Parameters{any_machine} + own + Parameters{chart, timeout, by} + common();
}

[[nodiscard]] std::vector<Command> serving_commands();

}  // namespace statescope::cli::parameters
