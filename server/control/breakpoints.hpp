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
  using Edit = std::function<void(pb::BreakpointsReply&)>;
  // Edits a game's list where a fleet keeps it, and gives the result.
  using Shared = std::function<pb::BreakpointsReply(const std::string& game, const Edit&)>;

  // With no `folder`, nothing is saved.
  Breakpoints(const std::filesystem::path& folder, Games& games, Changes& changes);

  [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
  [[nodiscard]] pb::BreakpointsReply list(const std::string& game);
  pb::BreakpointsReply add(const std::string& game, pb::Breakpoint breakpoint);
  pb::BreakpointsReply remove(const std::string& game, std::uint32_t id);

  // Before any other call. From then on, lists change only by `adopt`.
  void share(Shared shared) {
    shared_ = std::move(shared);
    version_ = 1;
  }
  void adopt(const pb::BreakpointsReply& list, std::uint64_t version);

  // Runs `greet` with no change in between, so that a game that it connects misses none.
  void greet(const std::string& game, const std::function<void(const pb::Breakpoints&)>& greet);

 private:
  [[nodiscard]] pb::BreakpointsReply current(const std::string& game) const;
  pb::BreakpointsReply change(const std::string& game, const Edit& edit);
  void save(const pb::BreakpointsReply& list) const;
  void replace(const pb::BreakpointsReply& list, std::uint64_t version);

  Shared shared_;
  std::filesystem::path path_;
  Games& games_;
  Changes& changes_;
  std::atomic<std::uint64_t> version_;
  // The highest that this server has seen, of any game, so that a late `remove` cannot hit a newer
  // breakpoint.
  std::atomic<std::uint32_t> last_id_ = 0;
  std::mutex mutex_;
  std::map<std::string, pb::BreakpointsReply> by_game_;
};

}  // namespace statescope::control
