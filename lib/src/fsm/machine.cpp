#include "statescope/machine.hpp"

#include <utility>

#include "fsm/core.hpp"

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
  release();
  track_ = std::move(other.track_);
  cells_ = other.cells_;
  core_ = std::exchange(other.core_, nullptr);
  leaf_ = std::exchange(other.leaf_, 0);
  if (core_ != nullptr) core_->moved_to(*this);
  return *this;
}

void BasicMachine::release() noexcept {
  if (core_ != nullptr) core_->release();
  core_ = nullptr;
}

void BasicMachine::set_owner(void* owner, std::size_t owner_size) noexcept {
  core_->set_owner(owner, owner_size);
}

void* BasicMachine::owner_address() const noexcept { return core_->owner(); }

void BasicMachine::start() { core_->start(); }

void BasicMachine::stop() { core_->stop(true); }

void BasicMachine::abandon() {
  if (core_ != nullptr) core_->stop(false);
}

void BasicMachine::reset() { core_->reset(); }

Result BasicMachine::hop(EventId event, std::uint64_t cell) { return core_->hop(event, cell); }

Result BasicMachine::send_slowly(EventId event) { return send(event, {}); }

Result BasicMachine::send(std::string_view event) {
  const EventId id = core_->fresh_tables().find(EventRef(event));
  return raw(id) != 0 ? send(id) : send(event, {});
}

Result BasicMachine::send(EventRef event, Payload payload) {
  return core_->submit(core_->event_message(event, std::move(payload)));
}

void BasicMachine::send_after(Duration delay, EventRef event, Payload payload) {
  Context(*core_, root).send_after(delay, event, std::move(payload));
}

Result BasicMachine::post(EventRef event, Payload payload) { return core_->post(event, std::move(payload)); }

Result BasicMachine::force(StateRef state, Reenter reenter, Site site) {
  Message message = core_->request(Message::Type::go, state, root, site);
  message.reenter = reenter;
  return core_->submit(std::move(message));
}

Result BasicMachine::push(StateRef state, Site site) {
  return core_->submit(core_->request(Message::Type::push, state, root, site));
}

Result BasicMachine::pop(Site site) {
  return core_->submit(core_->request(Message::Type::pop, root, root, site));
}

void BasicMachine::update(Duration dt) { core_->update(dt); }

void BasicMachine::physics_update(Duration dt) {
  core_->run_pass(&detail::StateSpec::physics_update, dt, nullptr);
}

void BasicMachine::input(const Payload& input) { core_->run_pass(&detail::StateSpec::input, {}, &input); }

bool BasicMachine::running() const noexcept { return core_ != nullptr && core_->running(); }

bool BasicMachine::in(StateRef state) const { return core_->is_active(core_->fresh_tables().find(state)); }

StateId BasicMachine::leaf() const noexcept { return core_->first_leaf(); }

std::string_view BasicMachine::state() const noexcept { return core_->fresh_tables()[leaf()].path; }

std::vector<std::string_view> BasicMachine::states() const {
  std::vector<std::string_view> paths;
  for (const StateId each : core_->leaves()) paths.emplace_back(core_->fresh_tables()[each].path);
  return paths;
}

void BasicMachine::save(Checkpoint& into) const { core_->save(*into.memory_); }

Outcome BasicMachine::restore(const Checkpoint& checkpoint) { return core_->restore(*checkpoint.memory_); }

std::string BasicMachine::save() const { return core_->save_by_name(); }

Outcome BasicMachine::restore(std::string_view saved) { return core_->restore_by_name(saved); }

}  // namespace statescope
