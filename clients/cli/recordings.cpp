// ls, rm, bookmarks and note.
#include <map>

#include "clients/cli/commands.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "server/analysis/answer.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;

std::string recording_json(const pb::RecordingInfo& info) {
  JsonObject tags;
  for (const auto& [name, value] :
       std::map<std::string, std::string>(info.tags().begin(), info.tags().end())) {
    tags.text(name, value);
  }
  return JsonObject()
      .text("id", info.id())
      .text("game", info.game())
      .flag("live", info.live())
      .integer("transitions", info.transitions())
      .integer("dropped", info.dropped())
      .json("ended", info.has_ended() ? exports::json_string(info.ended()) : "null")
      .integer("dropped_transitions", info.dropped_transitions())
      .integer("machines", info.machines())
      .integer("position", info.position())
      .seconds("time", info.time())
      .integer("frame", info.frame())
      .seconds("started", info.started())
      .integer("bytes", info.bytes())
      .flag("pinned", info.pinned())
      .flag("allow_control", info.allow_control())
      .text("build", info.build())
      .json("tags", tags.str())
      .str();
}

Cell status(const pb::RecordingInfo& info) {
  if (info.live()) return {"live", Colour::good};
  if (!info.has_ended()) return {"may resume", Colour::notice};
  // An editor's Stop button kills the game.
  if (info.ended() != "clean" && info.tags().contains("editor")) return {"stopped"};
  return info.ended() == "clean" ? Cell{"ended"} : Cell{"ended abruptly", Colour::bad};
}

std::vector<Cell> recording_cells(const pb::RecordingInfo& info) {
  Cell state = status(info);
  if (info.pinned()) state.text += ", pinned";
  return {{info.id()},
          {info.game()},
          state,
          {local_time(info.started())},
          {short_seconds(info.time())},
          {std::to_string(info.transitions())},
          {std::to_string(info.dropped()), info.dropped() == 0 ? Colour::plain : Colour::bad},
          {info.build()}};
}

template <class Bookmarks>
void print_bookmarks(const Options& options, const Bookmarks& bookmarks) {
  Table table(options.json, {{"TIME", true}, {"BY"}, {"TEXT"}});
  table.print(
      bookmarks,
      [](const pb::Bookmark& mark) {
        return JsonObject()
            .seconds("time", mark.time())
            .text("text", mark.text())
            .text("by", mark.by())
            .str();
      },
      [](const pb::Bookmark& mark) -> std::vector<Cell> {
        return {{short_seconds(mark.time())},
                mark.by().empty() ? Cell{"the game", Colour::dim} : Cell{mark.by()},
                {mark.text()}};
      });
  if (table.blank()) tell("no bookmarks; add one with `statescope note TEXT`");
}

Source server_of(const Options& options, const std::string& command, bool needs_id) {
  const std::string& id = options.subject.empty() ? options.recording : options.subject;
  if (id.empty() && needs_id)
    throw Failure(command + " needs the id of a recording; `statescope ls` lists them");
  if (names_file(id))
    throw Failure(command + " takes an id from `statescope ls`, and " + in_quotes(id) + " is not one");
  return Source(id);
}

Exit tell_done(const Options& options, const std::string& done, const pb::RecordingInfo& info) {
  print((options.json ? recording_json(info)
                      : exports::harmless(done + " " + info.id() + " of " + info.game())) +
        '\n');
  return Exit::yes;
}

}  // namespace

Exit list_recordings(const Options& options) {
  Source source(options.recording);
  pb::Reply reply;
  if (options.recording.empty()) {
    pb::Request request;
    request.mutable_recordings();
    reply = source.call(request);
  } else {
    *reply.mutable_recordings()->add_recordings() = source.pin();
  }
  auto& listed = *reply.mutable_recordings()->mutable_recordings();
  const bool any = !listed.empty();
  const auto unwanted = [&](const pb::RecordingInfo& info) { return !analysis::passes(options.among, info); };
  listed.erase(std::remove_if(listed.begin(), listed.end(), unwanted), listed.end());
  Table table(options.json, {{"ID"},
                             {"GAME"},
                             {"STATUS"},
                             {"STARTED"},
                             {"SECONDS", true},
                             {"TRANSITIONS", true},
                             {"DROPPED", true},
                             {"BUILD"}});
  table.print(reply.recordings().recordings(), recording_json, recording_cells);
  if (table.blank())
    tell(any ? "no recording has that game, build and tags"
             : "no recordings yet; start a game that has a Scope");
  if (const std::string& why = reply.recordings().not_recording(); !why.empty())
    tell("not recording: " + why);
  return Exit::yes;
}

Exit remove_recording(const Options& options) {
  pb::Request request;
  request.mutable_remove();
  return tell_done(options, "removed", server_of(options, "rm", true).call(request).remove());
}

Exit pin(const Options& options) {
  pb::Request request;
  request.mutable_pin();
  return tell_done(options, "pinned", server_of(options, "pin", false).call(request).pin());
}

Exit unpin(const Options& options) {
  pb::Request request;
  request.mutable_unpin();
  return tell_done(options, "unpinned", server_of(options, "unpin", true).call(request).unpin());
}

Exit bookmarks(const Options& options) {
  pb::Request request;
  request.mutable_bookmarks();
  print_bookmarks(options, Source(options.recording).call(request).bookmarks().bookmarks());
  return Exit::yes;
}

Exit note(const Options& options) {
  Source source(options.recording);
  source.need_server("note");
  pb::Request request;
  pb::NoteRequest& asked = *request.mutable_note();
  if (options.at.has_time()) asked.set_time(options.at.time());
  asked.set_text(options.subject);
  asked.set_by(options.by);
  print_bookmarks(options, std::array{source.call(request).note()});
  return Exit::yes;
}

}  // namespace statescope::cli
