// break add, list and remove.
#include "clients/cli/commands.hpp"
#include "clients/cli/parse.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "model/matcher.hpp"
#include "model/names.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

std::string match_text(const pb::Breakpoint& breakpoint) {
  return model::describe(model::read_match(breakpoint.match().SerializeAsString()));
}

std::uint32_t first_hit(const pb::Breakpoint& breakpoint) { return std::max(breakpoint.hit_count(), 1U); }

void print_breakpoints(const Options& options, const pb::BreakpointsReply& reply) {
  const auto json = [&](const pb::Breakpoint& breakpoint) {
    return exports::JsonObject()
        .integer("id", breakpoint.id())
        .text("game", reply.game())
        .text("match", match_text(breakpoint))
        .text("condition", describe(breakpoint.condition()))
        .integer("hit_count", first_hit(breakpoint))
        .text("action", word(breakpoint.action()))
        .str();
  };
  const auto cells = [&](const pb::Breakpoint& breakpoint) -> std::vector<Cell> {
    return {{std::to_string(breakpoint.id())},
            {reply.game()},
            {match_text(breakpoint)},
            {describe(breakpoint.condition())},
            {std::to_string(first_hit(breakpoint))},
            {std::string(word(breakpoint.action()))}};
  };
  Table table(options.json, {{"ID", true}, {"GAME"}, {"WHEN"}, {"IF"}, {"FROM HIT", true}, {"ACTION"}});
  table.print(reply.breakpoints(), json, cells);
  if (table.blank()) tell(reply.game() + " has no breakpoints");
}

// The game of --game, else of the recording; a file names its game too.
pb::BreakpointsRequest request_for(const Options& options) {
  pb::BreakpointsRequest asked;
  asked.set_game(options.game);
  if (options.game.empty() && !(options.recording.empty() && options.match.machine().empty())) {
    asked.set_game(Source(options.recording).pin(options.match.machine()).game());
  }
  return asked;
}

}  // namespace

Exit add_breakpoint(const Options& options) {
  if (options.match.ByteSizeLong() == 0 && !options.breakpoint.has_condition()) {
    throw Failure("say where to break, as in: statescope break add north --enters Red");
  }
  pb::Request request;
  pb::BreakpointsRequest& asked = *request.mutable_add_breakpoint() = request_for(options);
  *asked.mutable_breakpoint() = options.breakpoint;
  *asked.mutable_breakpoint()->mutable_match() = options.match;
  pb::BreakpointsReply reply = Source("").call(request).add_breakpoint();
  // The new one is the last.
  reply.mutable_breakpoints()->DeleteSubrange(0, std::max(reply.breakpoints_size() - 1, 0));
  print_breakpoints(options, reply);
  return Exit::yes;
}

Exit list_breakpoints(const Options& options) {
  pb::Request request;
  *request.mutable_breakpoints() = request_for(options);
  print_breakpoints(options, Source("").call(request).breakpoints());
  return Exit::yes;
}

Exit remove_breakpoint(const Options& options) {
  const bool all = model::same_name(options.subject, "all");
  const std::uint32_t named = all ? 0 : parse_count(options.subject, 1, UINT32_MAX);
  Source server("");
  pb::Request request;
  *request.mutable_breakpoints() = request_for(options);
  pb::BreakpointsReply left = server.call(request).breakpoints();
  const auto remove = [&](std::uint32_t id) {
    request.mutable_remove_breakpoint()->set_game(left.game());
    request.mutable_remove_breakpoint()->mutable_breakpoint()->set_id(id);
    left = server.call(request).remove_breakpoint();
  };
  if (!all) remove(named);
  while (all && !left.breakpoints().empty()) remove(left.breakpoints(0).id());
  print_breakpoints(options, left);
  return Exit::yes;
}

}  // namespace statescope::cli
