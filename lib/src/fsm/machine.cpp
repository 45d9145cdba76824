#include "statescope/machine.hpp"

#include <utility>

#include "fsm/hop.hpp"

namespace statescope {

using detail::Message;
using detail::root;

Checkpoint::Checkpoint() : memory_(std::make_unique<detail::Memory>()) {}
Checkpoint::~Checkpoint() = default;
Checkpoint::Checkpoint(Checkpoint&&) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&&) noexcept = default;

BasicMachine::BasicMachine(Scope& scope, const BasicChart& chart, void* owner, std::size_t owner_size,
                           std::string_view name) {
  core_ = new detail::Core(*this, chart.editor_.blueprint(), scope, name);
  set_owner(owner, owner_size);
}

BasicMachine::~BasicMachine() { release(); }

BasicMachine::BasicMachine(BasicMachine&& other) noexcept { *this = std::move(other); }

BasicMachine& BasicMachine::operator=(BasicMachine&& other) noexcept {
  if (this == &other) return *this;
  detail::Hop::tell_core();
  // The owner's earlier members have been overwritten by now, so its exits would run on another's data.
  if (core_ != nullptr && core_->place_in_owner()) abandon();
  release();
  track_ = std::move(other.track_);
  cells_ = other.cells_;
  core_ = std::exchange(other.core_, nullptr);
  leaf_ = std::exchange(other.leaf_, 0);
  if (core_ != nullptr) core().moved_to(*this);
  return *this;
}

void BasicMachine::release() noexcept {
  if (core_ != nullptr) core().release();
  core_ = nullptr;
}

void BasicMachine::set_owner(void* owner, std::size_t owner_size) noexcept {
  core().set_owner(owner, owner_size);
}

detail::Core& BasicMachine::core() const noexcept {
  detail::Hop::tell_core();
  return *core_;
}

void BasicMachine::start() { core().start(); }

void BasicMachine::stop() { core().stop(true); }

void BasicMachine::abandon() {
  if (core_ != nullptr) core().stop(false);
}

void BasicMachine::reset() { core().reset(); }

Result BasicMachine::send_slowly(EventId event) { return send(event, {}); }

Result BasicMachine::send(std::string_view event) {
  const EventId id = core().fresh_tables().find(EventRef(event));
  return raw(id) != 0 ? send(id) : send(event, {});
}

Result BasicMachine::send(EventRef event, Payload payload) {
  return core().submit(core().event_message(event, std::move(payload)));
}

void BasicMachine::send_after(Duration delay, EventRef event, Payload payload) {
  Context(core(), root).send_after(delay, event, std::move(payload));
}

Result BasicMachine::post(EventRef event, Payload payload) { return core().post(event, std::move(payload)); }

Result BasicMachine::force(StateRef state, Reenter reenter, Site site) {
  Message message = core().request(Message::Type::go, state, root, site);
  message.reenter = reenter;
  return core().submit(std::move(message));
}

Result BasicMachine::push(StateRef state, Site site) {
  return core().submit(core().request(Message::Type::push, state, root, site));
}

Result BasicMachine::pop(Site site) {
  return core().submit(core().request(Message::Type::pop, root, root, site));
}

void BasicMachine::update(Duration dt) { core().update(dt); }

void BasicMachine::physics_update(Duration dt) {
  core().run_pass(&detail::StateSpec::physics_update, dt, nullptr);
}

void BasicMachine::input(const Payload& input) { core().run_pass(&detail::StateSpec::input, {}, &input); }

bool BasicMachine::running() const noexcept { return core_ != nullptr && core().running(); }

bool BasicMachine::in(StateRef state) const { return core().is_active(core().fresh_tables().find(state)); }

StateId BasicMachine::leaf() const noexcept { return core().first_leaf(); }

std::string_view BasicMachine::state() const noexcept { return core().fresh_tables()[leaf()].lasting_path; }

std::vector<std::string_view> BasicMachine::states() const {
  std::vector<std::string_view> paths;
  for (const StateId each : core().leaves()) paths.emplace_back(core().fresh_tables()[each].lasting_path);
  return paths;
}

void BasicMachine::save(Checkpoint& into) const { core().save(*into.memory_); }

Outcome BasicMachine::restore(const Checkpoint& checkpoint) { return core().restore(*checkpoint.memory_); }

std::string BasicMachine::save() const { return core().save_by_name(); }

Outcome BasicMachine::restore(std::string_view saved) { return core().restore_by_name(saved); }

}  // namespace statescope
