// Breakpoints, kept by game name so that they hold for later runs and outlive the server.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "server/control/games.hpp"

namespace statescope::control {

// Safe from any thread. Each change is saved, and sent to the game's connected runs. Calls throw Error.
class Breakpoints {
 public:
  // With no `folder`, nothing is saved.
  Breakpoints(const std::filesystem::path& folder, Games& games, Changes& changes);

  [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
  [[nodiscard]] pb::BreakpointsReply list(const std::string& game);
  pb::BreakpointsReply add(const std::string& game, pb::Breakpoint breakpoint);
  pb::BreakpointsReply remove(const std::string& game, std::uint32_t id);

  // Runs `greet` with no change in between, so that a game that it connects misses none.
  void greet(const std::string& game, const std::function<void(const pb::Breakpoints&)>& greet);

 private:
  [[nodiscard]] pb::BreakpointsReply current(const std::string& game) const;
  void replace(const pb::BreakpointsReply& list);

  std::filesystem::path path_;
  Games& games_;
  Changes& changes_;
  std::atomic<std::uint64_t> version_;
  std::mutex mutex_;
  std::map<std::string, pb::BreakpointsReply> by_game_;
};

}  // namespace statescope::control
