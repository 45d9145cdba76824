// Runs what the server asked for, at the game's safe point.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "report/hub.hpp"

namespace statescope::detail {

// One Scope::poll, a command at a time, so that a game with no callbacks can act between two of them.
// It does nothing inside another poll, while muted, or after the scope has shut down.
class Poll {
 public:
  explicit Poll(Scope& scope);
  ~Poll();
  Poll(const Poll&) = delete;
  Poll& operator=(const Poll&) = delete;

  // Closes the open command, then runs the next for one machine and leaves it open: what this thread records
  // meanwhile is the sender's doing. False when none is left.
  bool run_next();
  // Replaces the open command's outcome.
  void revise(Outcome outcome) { answer_.results.back().outcome = std::move(outcome); }
  // Of the open command; empty if there is none.
  [[nodiscard]] const char* sender() const noexcept { return open_ ? remote().command.by.c_str() : ""; }

  // The machines whose values someone watches. One that has ended is null.
  [[nodiscard]] std::size_t watched_count() const noexcept { return hub_ ? hub_->watched.size() : 0; }
  [[nodiscard]] Subject* watched(std::size_t index) const;
  void record_watched();

 private:
  [[nodiscard]] const RemoteCommand& remote() const noexcept { return mail_->commands[commands_done_]; }
  void open(MachineId id);
  void close();

  // Shared, since a command may destroy the scope. Null if there is nothing to do.
  std::shared_ptr<Hub> hub_;
  std::optional<Inbox::Mail> mail_;
  std::size_t commands_done_ = 0;
  // These belong to `remote()`.
  std::optional<CommandContext> context_;
  Answer answer_;
  bool open_ = false;
};

// Lets go of every machine that a client or a breakpoint holds. False if there was none.
bool resume_everything(Hub& hub);

}  // namespace statescope::detail
