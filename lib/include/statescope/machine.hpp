// One running instance of a chart.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "statescope/chart.hpp"
#include "statescope/detail/cells.hpp"
#include "statescope/scope.hpp"
#include "statescope/track.hpp"

namespace statescope {

namespace detail {
struct Memory;
}

enum class Start : bool { now, later };

// A cheap copy of a machine's progress, for rollback. Only the first save into it allocates, and one that
// finds more to keep than any before.
class STATESCOPE_API Checkpoint {
 public:
  Checkpoint();
  ~Checkpoint();
  Checkpoint(Checkpoint&&) noexcept;
  Checkpoint& operator=(Checkpoint&&) noexcept;

 private:
  friend class BasicMachine;
  std::unique_ptr<detail::Memory> memory_;
};

// One thread steps a machine at a time; only `post` may be called from others meanwhile. Each event runs
// to completion: what a callback asks for waits its turn. A machine may be moved, and destroyed, even
// inside its own callbacks. Destroying it stops it. Assigning over one that is a member of its owner, as
// erasing the owner from a vector does, abandons it: `stop` it first if its exits must run.
class STATESCOPE_API BasicMachine {
 public:
  ~BasicMachine();
  BasicMachine(BasicMachine&& other) noexcept;
  BasicMachine& operator=(BasicMachine&& other) noexcept;

  // Enters the initial states, then delivers what was sent before. Nothing happens if it is running.
  void start();
  // Exits every state, leaf to root, and ends this life.
  void stop();
  // The same with no callback, for an owner that is already torn down.
  void abandon();
  // Stops, and starts a new life with no timers, history or queued events: for a pooled object.
  void reset();

  // An event that no edge takes is recorded as a refusal, with its reason.
  Result send(EventId event) {
    const detail::Cells& cells = *cells_->load(std::memory_order_acquire);
    if (raw(event) < cells.events && !detail::in_callback()) [[likely]] {
      const std::uint64_t cell =
          cells.at[std::size_t{leaf_} * cells.events + raw(event)].load(std::memory_order_relaxed);
      const auto to = static_cast<std::uint32_t>(cell);
      if (to != 0 && track_.try_write(StepId(cell >> 32U))) [[likely]] {
        if ((to & detail::cell_has_callbacks) != 0) return hop(cells, event, cell);
        leaf_ = to;
        return {};
      }
    }
    return send_slowly(event);
  }
  Result send(std::string_view event);
  Result send(EventRef event, Payload payload);
  void send_after(Duration delay, EventRef event, Payload payload = {});
  // From any thread. The event is handled in the next update. At most 1,024 wait.
  Result post(EventRef event, Payload payload = {});

  // Goes to a state, with or without an edge. Ancestors that it shares with the active states stay.
  Result force(StateRef state, Reenter reenter = Reenter::no, Site site = Site::current());
  Result push(StateRef state, Site site = Site::current());
  Result pop(Site site = Site::current());

  // Lets time pass: fires timers, each with the time left over by the last, then runs the update hooks
  // down the active path. A state that is left meanwhile, or entered, gets no hook in this pass.
  void update(Duration dt);
  void physics_update(Duration dt);
  void input(const Payload& input);

  // While paused, timers keep their remainder and events queue.
  void pause() { track_.pause(); }
  void resume() { track_.resume(); }
  [[nodiscard]] bool paused() const noexcept { return track_.held(); }

  [[nodiscard]] bool running() const noexcept;
  [[nodiscard]] bool in(StateRef state) const;
  // The first active leaf, or none; and its path.
  [[nodiscard]] StateId leaf() const noexcept;
  [[nodiscard]] std::string_view state() const noexcept;
  // The paths of all active leaves.
  [[nodiscard]] std::vector<std::string_view> states() const;
  [[nodiscard]] std::string_view name() const noexcept { return track_.name(); }

  void expose(Exposed value) { track_.expose(std::move(value)); }
  // Records the values that changed. Transitions and refusals do so too.
  void record_values() { track_.record_values(); }

  // Both forms carry active states, history, the stack, timers' remainders and queued events. Restoring
  // runs no callback and is recorded as a rewind. Neither may be called from this machine's callbacks.
  void save(Checkpoint& into) const;
  Outcome restore(const Checkpoint& checkpoint);
  // Bytes that name states and events, and so survive a changed chart. Delayed callbacks are left out,
  // and of a payload only what is recorded is kept. A refused restore changes nothing.
  [[nodiscard]] std::string save() const;
  Outcome restore(std::string_view saved);

 protected:
  // `owner_size` tells whether the machine is a member of its owner, which then moves with it.
  BasicMachine(Scope& scope, const BasicChart& chart, void* owner, std::size_t owner_size,
               std::string_view name);
  void set_owner(void* owner, std::size_t owner_size) noexcept;
  [[nodiscard]] void* owner_address() const noexcept { return owner_; }
  [[nodiscard]] detail::Core& core() const noexcept;

 private:
  friend class detail::Core;
  Result hop(const detail::Cells& cells, EventId event, std::uint64_t cell);
  Result send_slowly(EventId event);
  void release() noexcept;

  [[no_unique_address]] Track track_;
  // The only active leaf, while the machine is idle with nothing pending; else 0, and the core knows.
  std::uint32_t leaf_ = 0;
  const std::atomic<const detail::Cells*>* cells_ = nullptr;
  void* owner_ = nullptr;
  detail::Core* core_ = nullptr;
};

// The owner must outlive the machine, or call `abandon` first. Declare a member machine last, since by
// default it enters its first state as it is constructed.
template <class Owner = void>
class Machine : public BasicMachine {
  using OwnerRef = std::add_lvalue_reference_t<std::conditional_t<std::is_void_v<Owner>, char, Owner>>;

 public:
  Machine(Scope& scope, const Chart<Owner>& chart, OwnerRef owner, std::string_view name,
          Start when = Start::now)
    requires(!std::is_void_v<Owner>)
      : BasicMachine(scope, chart, &owner, sizeof owner, name) {
    if (when == Start::now) start();
  }
  Machine(Scope& scope, const Chart<Owner>& chart, std::string_view name, Start when = Start::now)
    requires std::is_void_v<Owner>
      : BasicMachine(scope, chart, nullptr, 0, name) {
    if (when == Start::now) start();
  }

  [[nodiscard]] OwnerRef owner() const noexcept {
    return *static_cast<std::remove_reference_t<OwnerRef>*>(owner_address());
  }
  // For an owner that moved without its machine.
  void set_owner(OwnerRef owner) noexcept { BasicMachine::set_owner(&owner, sizeof owner); }
};

static_assert(sizeof(Machine<>) <= 64, "a crowd of machines is stepped from the cache");

}  // namespace statescope
