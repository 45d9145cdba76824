// What a scope and its machines share. It lives as long as any of them.
#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

#include "report/breakpoints.hpp"
#include "report/inbox.hpp"
#include "report/node.hpp"
#include "statescope/scope.hpp"
#include "trace/trace.hpp"

namespace statescope::detail {

// Marks the records that this thread writes, while it lives, as caused by a command.
class CommandContext {
 public:
  CommandContext(Hub& hub, std::string_view by);
  ~CommandContext();
  CommandContext(const CommandContext&) = delete;
  CommandContext& operator=(const CommandContext&) = delete;

  // Starts to watch for a record in `slot` that has the sender.
  void expect(model::Slot slot) noexcept {
    slot_ = slot;
    wrote_ = false;
  }
  [[nodiscard]] bool wrote() const noexcept { return wrote_; }

 private:
  friend class Hub;
  Hub& hub_;
  std::string_view by_;
  model::Slot slot_ = 0;
  bool wrote_ = false;
};

class Hub {
 public:
  explicit Hub(ScopeOptions options, trace::Spool::Options spool = {});

  [[nodiscard]] const ScopeOptions& options() const noexcept { return options_; }
  [[nodiscard]] trace::Trace& trace() noexcept { return trace_; }
  [[nodiscard]] trace::Lanes& lanes() noexcept { return trace_.lanes(); }
  [[nodiscard]] trace::Definitions& definitions() noexcept { return trace_.definitions(); }
  [[nodiscard]] Inbox& inbox() noexcept { return inbox_; }
  [[nodiscard]] Breakpoints& breakpoints() noexcept { return breakpoints_; }

  // `fault` marks a line that is printed even if the game gave no log.
  void log(std::string_view line, bool fault) const;
  void end_logging() noexcept { logging_ended_ = true; }

  // Gives the node an id, and returns its slot: 0 if there is none left.
  model::Slot enrol(Node& node);
  void release(Node& node, model::Slot slot);
  // Null if it has ended.
  [[nodiscard]] Node* find(MachineId id);
  // In the order in which they began.
  [[nodiscard]] std::vector<MachineId> live_machines();

  // Writes one change. The first step of a "began" also gets the node's id, name and supports.
  void append(std::uint64_t& ticket, model::Slot slot, std::span<const StepId> steps, const Extra& extra,
              const Node* beginning = nullptr);
  void append_value(std::uint64_t& ticket, model::Slot slot, StepId step, const Value& value,
                    std::string_view by);
  // Writes a record of the whole game, after all that were written before.
  void append_for_game(Kind kind, std::string_view text = {});

  // Holds or frees all machines. False if that is how they were.
  bool hold_all(bool held);
  [[nodiscard]] bool all_held() noexcept { return lanes().all_held.load(); }
  // Tells the game's pause hook, if it has one and it is news.
  void call_pause_hook(bool paused);
  [[nodiscard]] bool hook_paused() const noexcept { return hook_paused_.load(); }

  void set_muted(bool muted);
  [[nodiscard]] bool muted() const noexcept { return muted_.load(std::memory_order_relaxed); }
  // Notes what a change does to the node's leaves, in place of recording it.
  void note_muted(Node& node, std::span<const StepId> steps);

  // These belong to the thread that polls.
  std::vector<MachineId> watched;
  // All machines are free for one frame.
  bool stepping = false;
  bool pause_hook_after_step = false;
  bool polling = false;

 private:
  friend class CommandContext;

  // The command that this thread is running, if any.
  [[nodiscard]] CommandContext* own_command() const noexcept {
    const std::thread::id thread = commanding_.load(std::memory_order_relaxed);
    return thread != std::thread::id() && thread == std::this_thread::get_id() ? command_ : nullptr;
  }

  struct FreeSlot {
    model::Slot slot = 0;
    // Of its "ended", which the next "began" must follow.
    std::uint64_t ticket = 0;
  };

  const ScopeOptions options_;
  trace::Trace trace_;
  Inbox inbox_;
  Breakpoints breakpoints_;
  std::atomic<bool> logging_ended_{false};
  std::atomic<bool> muted_{false};
  std::atomic<bool> hook_paused_{false};
  // Not a thread_local: a command of the C API stays open between calls, and another thread may close it.
  std::atomic<std::thread::id> commanding_{};
  CommandContext* command_ = nullptr;

  std::mutex mutex_;
  std::unordered_map<MachineId, Node*> nodes_;
  std::vector<FreeSlot> free_slots_;
  model::Slot slots_used_ = 0;
  std::uint64_t last_id_ = 0;
  bool out_of_slots_ = false;
  std::vector<MachineId> changed_while_muted_;
};

}  // namespace statescope::detail
