#include "clients/cli/live_game.hpp"

#include <optional>
#include <set>

#include "clients/cli/source.hpp"
#include "clients/cli/terminal.hpp"

namespace statescope::cli {

LiveGame game_to_watch() {
  Source server("");
  pb::Request request;
  request.mutable_recordings();
  std::optional<std::set<std::string>> old;
  for (;;) {
    const pb::Reply reply = server.call(request);
    std::set<std::string> ids;
    for (const pb::RecordingInfo& info : reply.recordings().recordings()) {
      if (info.live() || (old && !old->contains(info.id())))
        return {info.id(), old && !old->contains(info.id())};
      ids.insert(info.id());
    }
    if (!old) tell("waiting for a game to connect");
    old = std::move(ids);
    request.set_since(reply.version());
  }
}

}  // namespace statescope::cli
