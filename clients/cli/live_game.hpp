// The game that a command follows, when the user names none.
#pragma once

#include <string>

#include "server/error.hpp"

namespace statescope::cli {

struct LiveGame {
  std::string recording;
  // It started while the command was waiting.
  bool awaited = false;
};

// The newest live game, or else the next to start, even if it is over by the time that it is listed.
[[nodiscard]] LiveGame game_to_watch();

// A game that has just started may not have made the machine or chart yet.
[[nodiscard]] inline bool may_yet_appear(const Error& error, const pb::RecordingInfo& info) {
  constexpr double start_up_seconds = 5;
  return error.code() == pb::Error::CODE_NOT_FOUND && info.time() <= start_up_seconds;
}

}  // namespace statescope::cli
