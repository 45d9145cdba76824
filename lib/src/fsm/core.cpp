#include "fsm/core.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace statescope::detail {

constinit thread_local Core* running = nullptr;

namespace {

// Shared, and not thread_local, since a destructor for each thread would pin a library that a game unloads.
struct Spares {
  std::array<std::atomic<Scratch*>, 64> places{};
  ~Spares() {
    for (auto& place : places) delete place.exchange(nullptr);
  }
};
constinit Spares spares;
constinit thread_local std::size_t next_place = 0;

std::atomic<Scratch*>& place(std::size_t number) { return spares.places[number % spares.places.size()]; }

}  // namespace

Lease::Lease() {
  // Threads start far apart, so that each keeps to places of its own.
  static constinit std::atomic<std::size_t> threads{0};
  if (next_place == 0) next_place = 64 + threads++ * 8;
  scratch_ = place(next_place++).exchange(nullptr, std::memory_order_acquire);
  if (scratch_ == nullptr) scratch_ = new Scratch;
  scratch_->transitions.clear();
  scratch_->targets.clear();
  scratch_->guards.clear();
  scratch_->verdicts.clear();
  scratch_->bids.clear();
  scratch_->refusal = Reason::no_transition;
  scratch_->refused = nullptr;
}

Lease::~Lease() { delete place(--next_place).exchange(scratch_, std::memory_order_acq_rel); }

Core::Busy::Busy(Core& core) : core_(core), outer_(std::exchange(detail::running, &core)) {
  if (core.depth_ == 0) {
    core.fresh_tables();
    core.load_leaf();
    core.current_ = {};
  }
  ++core.depth_;
}

Core::Busy::~Busy() {
  detail::running = outer_;
  if (--core_.depth_ != 0) return;
  if (core_.released_) {
    delete &core_;
  } else {
    core_.park();
    if (core_.pinned_ != nullptr) core_.pinned_.reset();
  }
}

Core::Core(BasicMachine& machine, std::shared_ptr<Blueprint> blueprint, Scope& scope, std::string_view name)
    : machine_(&machine), binding_(blueprint->bind(scope)), blueprint_(std::move(blueprint)) {
  memory_.chart = blueprint_.get();
  machine.cells_ = &binding_->cells;
  machine.track_ = Track(binding_->link, name, {.send = true, .force = true, .pause = true}, this);
  fresh_tables();
}

void Core::catch_up() {
  if (binding_->cells.load(std::memory_order_acquire) == edition_.get()) [[likely]] {
    return;
  }
  if (depth_ != 0 && pinned_ == nullptr) pinned_ = edition_;
  edition_ = blueprint_->publish(*binding_);
  tables_ = edition_->tables.get();
}

const Tables& Core::fresh_tables() {
  if (depth_ == 0) catch_up();
  return *tables_;
}

// While the machine is parked its leaf alone is kept up to date, and stays are not counted.
void Core::load_leaf() {
  const StateId leaf{std::exchange(machine_->leaf_, 0)};
  if (leaf != root && (memory_.active.empty() || memory_.active.back().state != leaf)) move_to(leaf);
}

void Core::move_to(StateId leaf) {
  auto& active = memory_.active;
  while (!active.empty() && !tables().below(leaf, active.back().state)) active.pop_back();
  const std::ptrdiff_t kept = std::ssize(active);
  const StateId above = active.empty() ? root : active.back().state;
  for (StateId state = leaf; state != above; state = tables()[state].parent)
    active.push_back({state, ++memory_.stays});
  std::reverse(active.begin() + kept, active.end());
}

void Core::park() {
  const Memory& m = memory_;
  if (m.active.empty() || m.unsettled || m.cycle_cut || !m.raised.empty() || !m.queued.empty() ||
      !m.deferred.empty())
    return;
  for (std::size_t i = 0; i + 1 < m.active.size(); ++i) {
    if (is_leaf(i)) return;
  }
  const StateId leaf = m.active.back().state;
  // A cached edge stops no timer, so none may belong to a state that such an edge could leave.
  const auto in_the_way = [&](const Timer& timer) {
    return timer.owner == leaf || (timer.owner != root && tables()[timer.owner].only_groups());
  };
  if (std::ranges::none_of(m.timers, in_the_way)) machine_->leaf_ = raw(leaf);
}

bool Core::is_leaf(std::size_t index) const noexcept {
  const auto& active = memory_.active;
  return index + 1 == active.size() || tables()[active[index + 1].state].parent != active[index].state;
}

const Stay* Core::stay_in(StateId state) const noexcept {
  const auto found = std::ranges::find(memory_.active, state, &Stay::state);
  return found == memory_.active.end() ? nullptr : &*found;
}

bool Core::is_active(StateId state) const noexcept {
  if (released_ || machine_->leaf_ == 0) return stay_in(state) != nullptr;
  const StateId leaf{machine_->leaf_};
  return state != root && (state == leaf || tables().below(leaf, state));
}

StateId Core::first_leaf() const noexcept {
  if (!released_ && machine_->leaf_ != 0) return StateId{machine_->leaf_};
  for (std::size_t i = 0; i < memory_.active.size(); ++i) {
    if (is_leaf(i)) return memory_.active[i].state;
  }
  return {};
}

std::vector<StateId> Core::leaves() const {
  if (machine_->leaf_ != 0) return {StateId{machine_->leaf_}};
  std::vector<StateId> all;
  for (std::size_t i = 0; i < memory_.active.size(); ++i) {
    if (is_leaf(i)) all.push_back(memory_.active[i].state);
  }
  return all;
}

StateObject& Core::object(StateId state) {
  if (objects_.size() <= raw(state)) objects_.resize(tables().states.size());
  if (objects_[raw(state)] == nullptr) {
    StateObject& made = *(objects_[raw(state)] = tables()[state].make_object());
    made.core_ = this;
    made.id_ = state;
    made.ready();
  }
  return *objects_[raw(state)];
}

void Core::start() {
  if (running() || released_) return;
  const Busy busy(*this);
  // What `ready` sends waits for the start.
  memory_.life = Memory::Life::new_born;
  {
    const std::lock_guard lock(posted_mutex_);
    stopped_ = false;
  }
  for (std::uint32_t id = 1; id < tables().states.size() && !released_; ++id) {
    if (tables().states[id].make_object) static_cast<void>(object(StateId{id}));
  }
  if (running() || released_) return;
  memory_.life = Memory::Life::running;
  ++lives_;

  const Lease scratch;
  scratch->transitions.push_back(aim(nullptr, tables()[root].defaults, *scratch));
  plan_enters(*scratch);
  scratch->came.clear();
  for (const StateId state : scratch->enters) {
    if (!scratch->came.empty() && scratch->came.back() == tables()[state].parent) scratch->came.pop_back();
    scratch->came.push_back(state);
  }
  machine_->track_.begin(scratch->came);
  current_ = {.to = scratch->came.empty() ? root : scratch->came.front()};
  start_timers(root);
  memory_.unsettled = true;
  if (!enter_states(*scratch)) return;
  if (style_) style_->on_started();
  drain();
}

void Core::stop(bool with_callbacks) {
  if (released_) return;
  const Busy busy(*this);
  // An exit that stops or destroys the machine carries on with the exits that are left.
  if (running() || !memory_.active.empty()) {
    memory_.life = Memory::Life::stopped;
    ++lives_;
    current_ = {.from = first_leaf()};
    while (with_callbacks && !memory_.active.empty()) {
      if (!exit_state(memory_.active.back().state)) return;
    }
    ++lives_;
    machine_->track_.end();
  }
  memory_.active.clear();
  memory_.raised.clear();
  memory_.queued.clear();
  memory_.deferred.clear();
  memory_.timers.clear();
  memory_.history.clear();
  memory_.stack.clear();
  memory_.cycle_cut = memory_.unsettled = false;
  const std::lock_guard lock(posted_mutex_);
  posted_.clear();
  stopped_ = memory_.life == Memory::Life::stopped;
}

void Core::reset() {
  const Busy busy(*this);
  stop(true);
  start();
}

void Core::release() {
  const Busy busy(*this);
  stop(true);
  ++lives_;
  released_ = true;
}

void Core::set_owner(void* owner, std::size_t size) noexcept {
  machine_->track_.move_values(machine_->owner_, owner_size_, owner);
  machine_->owner_ = owner;
  owner_size_ = size;
}

std::optional<std::size_t> Core::place_in_owner() const noexcept {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(machine_) - reinterpret_cast<std::uintptr_t>(machine_->owner_);
  return offset < owner_size_ ? std::optional(offset) : std::nullopt;
}

void Core::moved_to(BasicMachine& machine) noexcept {
  const std::optional<std::size_t> place = place_in_owner();
  machine.owner_ = machine_->owner_;
  machine_ = &machine;
  if (place) set_owner(reinterpret_cast<char*>(&machine) - *place, owner_size_);
}

}  // namespace statescope::detail
