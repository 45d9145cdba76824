// The engine: one machine's general path. Ordering and conflicts follow the W3C SCXML algorithm.
//
//   core.cpp       life, and the hand-over with the inline fast path
//   hop.cpp        a cached edge with callbacks
//   run.cpp        queues and run to completion
//   select.cpp     which edges an event takes
//   change.cpp     exits, actions and enters, and their records
//   time.cpp       timers and update passes
//   saving.cpp     checkpoints and saves
//   control.cpp    clients' commands
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "fsm/blueprint.hpp"
#include "fsm/memory.hpp"
#include "statescope/machine.hpp"

namespace statescope::detail {

// One transition of a change.
struct Transition {
  const Edge* edge = nullptr;
  // Its descendants exit, and it stays.
  StateId domain{};
  // Unless none: of the domain's descendants, only this state and its own exit.
  StateId only{};
  // False for a targetless edge.
  bool moves = true;
  // Its part of Scratch::targets.
  std::uint32_t first_target = 0;
  std::uint32_t target_count = 0;
};

// The working space of one step. A thread reuses them, so a step allocates nothing.
struct Scratch {
  std::vector<Transition> transitions;
  std::vector<StateId> targets, exits, enters, by_default, gone, came;
  std::vector<GuardResult> guards;
  std::vector<std::pair<const Edge*, bool>> verdicts;
  std::vector<StepId> steps;
  std::vector<Bid> bids;
  // Why an edge that matched was not taken.
  Reason refusal = Reason::no_transition;
  const Edge* refused = nullptr;

  [[nodiscard]] std::span<const StateId> targets_of(const Transition& transition) const {
    return std::span(targets).subspan(transition.first_target, transition.target_count);
  }
};

class Lease {
 public:
  Lease();
  ~Lease();
  Lease(const Lease&) = delete;
  Scratch& operator*() const noexcept { return *scratch_; }
  Scratch* operator->() const noexcept { return scratch_; }

 private:
  Scratch* scratch_;
};

class Core final : public Subject {
 public:
  static constexpr std::size_t max_queued = 1024;
  // Steps that one event may set off before they count as a cycle.
  static constexpr std::size_t max_steps = 1000;

  Core(BasicMachine& machine, std::shared_ptr<Blueprint> blueprint, Scope& scope, std::string_view name);

  // The machine is going away. The core follows once none of its callbacks is running.
  void release();
  void moved_to(BasicMachine& machine) noexcept;
  // Set if the machine is a member of its owner.
  [[nodiscard]] std::optional<std::size_t> place_in_owner() const noexcept;
  void set_owner(void* owner, std::size_t size) noexcept;

  void start();
  void stop(bool with_callbacks);
  void reset();
  Result submit(Message&& message, bool raised = false);
  Result post(EventRef event, Payload payload);
  void update(Duration dt);
  void run_pass(Hooks StateSpec::* hooks, Duration dt, const Payload* input);
  void start_timer(Duration delay, Timer timer);

  [[nodiscard]] Message event_message(EventRef event, Payload payload);
  [[nodiscard]] Message request(Message::Type type, StateRef state, StateId asker, Site site);
  // Adds it if it is new.
  [[nodiscard]] EventId learn(EventRef event);

  void save(Memory& into);
  Outcome restore(const Memory& saved);
  [[nodiscard]] std::string save_by_name();
  Outcome restore_by_name(std::string_view saved);

  Outcome run(const Command& command) override;
  void resume() override;
  [[nodiscard]] std::vector<StateId> leaves() const override;

  // Brings the tables up to date, unless a step is under way.
  const Tables& fresh_tables();
  [[nodiscard]] const Tables& tables() const noexcept { return *tables_; }
  [[nodiscard]] bool is_active(StateId state) const noexcept;
  [[nodiscard]] StateId first_leaf() const noexcept;
  [[nodiscard]] bool running() const noexcept { return memory_.life == Memory::Life::running; }
  [[nodiscard]] BasicMachine& machine() const noexcept { return *machine_; }
  [[nodiscard]] void* owner() const noexcept { return released_ ? nullptr : machine_->owner_; }
  [[nodiscard]] StateObject& object(StateId state);
  // Null until it is made.
  [[nodiscard]] StateObject* made_object(StateId state) const noexcept {
    return raw(state) < objects_.size() ? objects_[raw(state)].get() : nullptr;
  }

  // For a style that keeps state of its own.
  struct Style {
    // The states that a client may force.
    std::function<bool(StateId)> offers;
    std::function<void()> on_started, on_restored;
  };
  void set_style(Style style) { style_ = std::make_unique<Style>(std::move(style)); }

 private:
  friend class statescope::Context;
  friend class Hop;

  // Holds the machine on the general path, and the core alive, while it lives.
  class Busy {
   public:
    explicit Busy(Core& core);
    ~Busy();
    Busy(const Busy&) = delete;

   private:
    Core& core_;
    Core* outer_;
  };

  // What callbacks are told.
  struct Current {
    StateId from{};
    StateId to{};
    StepId step{};
    EventId event{};
    const Payload* payload = nullptr;
    // The state whose exit is running.
    StateId exiting{};
  };

  void catch_up();
  void load_leaf();
  // Makes it the only active leaf, with no callback. The states above it that are active stay.
  void move_to(StateId leaf);
  void park();
  [[nodiscard]] bool held() const noexcept { return machine_->track_.held(); }
  // False if this life ended meanwhile: the caller must then return at once.
  [[nodiscard]] bool call(const Hooks& hooks, StateId state) {
    const std::uint32_t life = lives_;
    for (const Context::Callback& hook : hooks) {
      Context context(*this, state);
      hook(context);
      if (lives_ != life) return false;
    }
    return true;
  }
  [[nodiscard]] const Stay* stay_in(StateId state) const noexcept;
  [[nodiscard]] bool is_leaf(std::size_t index) const noexcept;

  Result enqueue(std::vector<Message>& queue, Message&& message);
  // False if there was nothing to do.
  bool step_once();
  void drain() {
    if (memory_.unsettled || !memory_.raised.empty() || !memory_.queued.empty()) take_steps();
  }
  void take_steps();
  void cut_cycle(const std::vector<StateId>& visited);
  void recall_deferred();
  void take_posted();
  Result handle(Message& message);
  Result handle_event(Message& message, Scratch& scratch);
  Result handle_request(const Message& message, Scratch& scratch);
  Result auction(const Message& message, Scratch& scratch);
  Result refuse(const Message& message, Reason reason, const Scratch* scratch = nullptr);

  void select(std::vector<const Edge*> Vertex::* edges, EventId event, Scratch& scratch);
  bool try_edge(const Edge& edge, Scratch& scratch);
  void add_effective(StateId target, std::vector<StateId>& into) const;
  [[nodiscard]] Transition aim(const Edge* edge, std::span<const StateId> targets, Scratch& scratch) const;
  [[nodiscard]] bool exits(const Transition& transition, StateId state) const noexcept;
  void admit(const Transition& transition, Scratch& scratch) const;
  [[nodiscard]] std::span<const StateId> top_of_stack() const;
  Reason use_stack(StackUse use);

  void plan_enters(Scratch& scratch) const;
  void add_descendants(StateId state, Scratch& scratch) const;
  void add_ancestors(StateId state, StateId stop, Scratch& scratch) const;
  void add_regions(StateId parallel, Scratch& scratch) const;
  void remember_history(const Scratch& scratch);
  void record_change(const Message& message, Scratch& scratch);
  void cache_cell(const Message& message, const Scratch& scratch);
  void change(const Message& message, Scratch& scratch);
  [[nodiscard]] bool exit_state(StateId state);
  [[nodiscard]] bool enter_states(const Scratch& scratch);
  void raise_done(StateId final_state);
  [[nodiscard]] bool finished(StateId state) const;
  void write(std::span<const StepId> steps, const Message& message, std::span<const Bid> bids = {});

  void start_timers(StateId state);
  void add_timer(Timer timer);
  void fire(const Timer& timer);
  void advance(Duration dt);
  void pass(Hooks StateSpec::* hooks, const Payload* input);

  [[nodiscard]] bool offers(StateId state) const { return !style_ || style_->offers(state); }

  // Among thousands of machines each cache line is a miss, so what every step reads comes first.
  BasicMachine* machine_;
  const Tables* tables_ = nullptr;
  std::vector<std::unique_ptr<StateObject>> objects_;
  std::uint32_t depth_ = 0;
  // Counts starts and stops, so that a step notices when a callback has ended its life.
  std::uint32_t lives_ = 0;
  // A client steps the machine although it is held.
  bool stepping_ = false;
  bool released_ = false;
  bool cycle_logged_ = false;
  std::atomic<bool> has_posted_{false};
  std::shared_ptr<Edition> edition_;
  // The edition in which the current step began, whose callbacks may still be running.
  std::shared_ptr<Edition> pinned_;
  std::shared_ptr<Binding> binding_;
  std::unique_ptr<Style> style_;
  Duration dt_ = 1.0 / 60;
  Current current_;
  Memory memory_;

  std::shared_ptr<Blueprint> blueprint_;
  std::size_t owner_size_ = 0;
  std::mutex posted_mutex_;
  std::vector<Message> posted_;
  // Under the same lock: the latest post that found no room, and whether posts are refused as ended.
  std::optional<EventId> post_refused_;
  bool stopped_ = false;
};

}  // namespace statescope::detail
