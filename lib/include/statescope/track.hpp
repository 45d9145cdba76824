// The interface through which machines and probes report and are controlled. Games use Machine or
// Probe; this is for those who write another kind of reporter.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "statescope/command.hpp"
#include "statescope/definitions.hpp"
#include "statescope/detail/lane.hpp"
#include "statescope/exposed.hpp"

namespace statescope {

class Scope;

namespace detail {
class Hub;
struct ChartEntry;
struct Node;
}  // namespace detail

// One chart's definitions in one scope's catalog. Copies refer to the same chart and keep working, with
// nothing recorded, after the scope has gone. Thread-safe; each call may lock and allocate.
class STATESCOPE_API ChartLink {
 public:
  // Adds a chart to the scope's catalog.
  ChartLink(Scope& scope, std::string_view name);

  // Whether this was made for `scope`, and not for an earlier one at the same address.
  [[nodiscard]] bool belongs_to(const Scope& scope) const noexcept;
  // False once the scope has shut down.
  [[nodiscard]] bool recording() const noexcept;

  // Each gives the chart's next id of its type, from 1, and may refer only to earlier ones. Names are
  // repaired to valid UTF-8 and cut to the protocol's limit.
  StateId add_state(StateDef state);
  EventId add_event(std::string_view name);
  EdgeId add_edge(EdgeDef edge);
  // Lets clients `set` the length of a timer edge for the whole chart, in seconds. The setter is called
  // in Scope::poll, for as long as any copy of this link lives.
  void add_timer(EdgeId edge, std::string_view name, std::function<void(Duration)> set_length);

  // The same step always gives the same id. `step.chart` is filled in.
  [[nodiscard]] StepId intern(Step step);

  // Writes a line to the game's log.
  void log(std::string_view line) const;

 private:
  friend class Track;
  std::shared_ptr<detail::ChartEntry> entry_;
};

// What commands and breakpoints act on. Calls come from Scope::poll.
class Subject {
 public:
  // Runs a send, force or step, and records what it did or why not. `by` is added to those records for
  // it. A step comes only while the track is held. The track may end or be destroyed meanwhile.
  virtual Outcome run(const Command& command) = 0;
  // The track is no longer held: run what was queued.
  virtual void resume() {}
  // The active leaves.
  [[nodiscard]] virtual std::vector<StateId> leaves() const = 0;

 protected:
  ~Subject() = default;
};

// Names a record, so that an event sent from its callback can link to it.
struct Origin {
  MachineId machine{};
  StepId step{};
  Micros time{};
  // Keeps the receiver's record after this one when another thread writes it.
  std::uint64_t ticket = 0;
  // A machine of another scope cannot link to it.
  const void* scope = nullptr;
};

struct Bid {
  StateId state{};
  double bid = 0;
};

// What one record says beyond its step.
struct Extra {
  const Value* payload = nullptr;
  // A name that the chart does not know, or the states of a cycle.
  std::string_view text{};
  const Origin* sender = nullptr;
  std::span<const Bid> bids{};
  // For an event that a command queued and that runs only now.
  std::string_view by{};
};

// One machine's place in the recording. One thread uses it at a time, and may hand it to another.
// Before `begin` and after `end`, it records nothing and is never held.
class STATESCOPE_API Track {
 public:
  Track() = default;
  Track(const ChartLink& chart, std::string_view name, Supports supports, Subject* subject);
  // Ends the machine.
  ~Track();
  // The subject stays the same: call `set_subject` if it moved too.
  Track(Track&& other) noexcept;
  Track& operator=(Track&& other) noexcept;

  void set_subject(Subject* subject) noexcept;
  void set_supports(Supports supports) noexcept;

  // Starts a life, with a new id, in these leaves, of which there may be none. Ends any earlier life.
  void begin(std::span<const StateId> leaves);
  void end();
  [[nodiscard]] MachineId id() const noexcept;
  [[nodiscard]] std::string_view name() const noexcept;

  // The fast path: appends one record with no lock or allocation. It does nothing, and returns
  // false, whenever more is needed: during a command, and while the track is held, has values, is
  // muted or has breakpoints to check. Then look at `held` and call `write`.
  [[nodiscard]] bool try_write(StepId step) noexcept {
#ifdef STATESCOPE_DISABLED
    return step != StepId{} && ticket_ != detail::never;
#else
    return detail::try_append(*gate_, ticket_, detail::record_word(slot_, step));
#endif
  }

  // Records the values that changed, then this, and checks breakpoints: the track may be held after.
  void write(StepId step, const Extra& extra = {}) { write(std::span(&step, 1), extra); }
  // One change of several leaves. All steps but the first are `joined`. Each gets the extra's `by`.
  void write(std::span<const StepId> steps, const Extra& extra = {});

  // Names the record with this step that this track wrote last, in the current frame.
  [[nodiscard]] Origin origin(StepId step) const noexcept;

  // Paused, alone or with all machines, by the game, a client or a breakpoint. A held machine finishes
  // the change that it is in, then queues its events and lets no time pass until Subject::resume.
  [[nodiscard]] bool held() const noexcept {
    return (ticket_ == detail::never || gate_->all_held.load(std::memory_order_relaxed)) && held_slow();
  }
  // The game's own pause. Both are recorded; `resume` calls Subject::resume.
  void pause();
  void resume();

  // Values stay through `end` and `begin`. One of the same name is replaced.
  void expose(Exposed value);
  // The object that values point into has moved.
  void move_values(const void* from, std::size_t size, void* to) noexcept;
  // Records the values that changed, for a game that wants them every frame.
  void record_values();

 private:
  friend struct detail::Node;
  [[nodiscard]] bool held_slow() const noexcept;

  detail::Node* node_ = nullptr;
  // The fast path reads the rest, and a machine's own fields follow on the same cache line.
  const detail::Gate* gate_ = &detail::closed_gate;
  // The run that holds this track's last record, or `never` to turn the fast path off.
  std::uint64_t ticket_ = 0;
  std::uint32_t slot_ = 0;
};

}  // namespace statescope
