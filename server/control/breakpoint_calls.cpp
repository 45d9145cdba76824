#include "server/control/breakpoint_calls.hpp"

#include <algorithm>

#include "model/names.hpp"
#include "server/control/arguments.hpp"
#include "server/query/resolve.hpp"
#include "server/store/recording.hpp"

namespace statescope::control {
namespace {

// A condition that names no value, or no choice of an enum, could never hold.
void expect_value(const model::Catalog& catalog, const pb::Breakpoint::Condition& condition) {
  model::Nearest value(condition.name());
  model::Nearest choice(condition.value().text());
  for (std::uint32_t id = 1; id <= catalog.value_count(); ++id) {
    const ValueDef& def = catalog.value(ValueId{id});
    value.consider(def.name);
    if (!model::same_name(def.name, condition.name())) continue;
    if (def.choices.empty()) return;
    for (const std::string& name : def.choices) {
      if (model::same_name(name, condition.value().text())) return;
      choice.consider(name);
    }
  }
  if (choice.best().empty()) throw Error::not_found("no value \"" + condition.name() + "\"" + value.hint());
  throw Error::not_found("\"" + condition.name() + "\" is never \"" + condition.value().text() + "\"" +
                         choice.hint());
}

}  // namespace

std::string game_of(Hub& hub, const pb::BreakpointsRequest& request) {
  expect_short(request.game(), "game");
  if (!request.game().empty()) return request.game();
  const auto recordings = hub.archive->list();
  if (recordings.empty()) throw Error::not_found("no game has connected yet; name the game");
  std::vector<pb::RecordingInfo> live;
  for (const pb::RecordingInfo& info : recordings) {
    if (info.live() && std::ranges::count(live, info.game(), &pb::RecordingInfo::game) == 0)
      live.push_back(info);
  }
  if (live.size() > 1) throw ambiguous(live, R"(--game NAME, or "game")");
  return (live.empty() ? recordings : live).front().game();
}

// Names are checked against the game's newest recording, unless that may be of an older build: the client
// named the game, and it is not running.
pb::BreakpointsReply add_breakpoint(Hub& hub, const pb::BreakpointsRequest& request) {
  if (!request.has_breakpoint()) throw Error::invalid(R"(add_breakpoint needs "breakpoint")");
  const std::string game = game_of(hub, request);
  for (const pb::RecordingInfo& info : hub.archive->list()) {
    if (info.game() != game || (!info.live() && !request.game().empty())) continue;
    if (info.live() && !info.allow_control()) throw Error::conflict(how_to_allow_control);
    const store::View view = hub.archive->find(info.id())->view();
    if (view.catalog().chart_count() != 0) {
      static_cast<void>(query::resolve_match(view.catalog(), request.breakpoint().match()));
      if (request.breakpoint().has_condition())
        expect_value(view.catalog(), request.breakpoint().condition());
    }
    break;
  }
  return hub.breakpoints.add(game, request.breakpoint());
}

}  // namespace statescope::control
