#include "statescope/track.hpp"

#include <utility>

#include "model/names.hpp"
#include "report/hub.hpp"
#include "report/node.hpp"

namespace statescope {

using detail::Node;
using detail::Pause;

Track::Track(const ChartLink& chart, std::string_view name, Supports supports, Subject* subject)
    : node_(new Node{.chart = chart.entry_,
                     .track = this,
                     .subject = subject,
                     .supports = supports,
                     .name = model::repaired(name)}) {}

Track::~Track() {
  end();
  delete node_;
}

Track::Track(Track&& other) noexcept { *this = std::move(other); }

Track& Track::operator=(Track&& other) noexcept {
  if (this == &other) return *this;
  end();
  delete node_;
  gate_ = std::exchange(other.gate_, &detail::closed_gate);
  ticket_ = std::exchange(other.ticket_, 0);
  node_ = std::exchange(other.node_, nullptr);
  slot_ = std::exchange(other.slot_, 0);
  if (node_ != nullptr) node_->track = this;
  return *this;
}

void Track::set_subject(Subject* subject) noexcept {
  if (node_ != nullptr) node_->subject = subject;
}

void Track::set_supports(Supports supports) noexcept {
  if (node_ != nullptr) node_->supports = supports;
}

MachineId Track::id() const noexcept { return node_ == nullptr ? MachineId{} : node_->id; }

std::string_view Track::name() const noexcept { return node_ == nullptr ? std::string_view() : node_->name; }

void Track::begin(std::span<const StateId> leaves) {
  end();
  if (node_ == nullptr) return;
  detail::Hub& hub = node_->hub();
  slot_ = hub.enrol(*node_);
  if (slot_ == 0) return;
  gate_ = &hub.lanes();
  node_->update_fast_path();

  std::vector<StepId> steps;
  for (const StateId leaf : leaves) {
    steps.push_back(node_->chart->intern({.kind = Kind::began, .to = leaf, .joined = !steps.empty()}));
  }
  if (steps.empty()) steps.push_back(node_->chart->intern({.kind = Kind::began}));
  hub.append(node_->ticket(), slot_, steps, {}, node_);
  record_values();
  hub.breakpoints().check(*node_, steps);
}

void Track::end() {
  if (slot_ == 0) return;
  node_->append({&node_->chart->ended, 1});
  node_->hub().release(*node_, std::exchange(slot_, 0));
  gate_ = &detail::closed_gate;
  node_->pause = Pause::none;
  node_->muted_changes.clear();
  for (detail::Sample& sample : node_->values) sample.last = {};
  node_->update_fast_path();
}

void Track::write(std::span<const StepId> steps, const Extra& extra) {
  if (slot_ == 0) return;
  detail::Hub& hub = node_->hub();
  if (hub.muted()) return hub.note_muted(*node_, steps);
  node_->record_values();
  node_->append(steps, extra);
  hub.breakpoints().check(*node_, steps);
}

Origin Track::origin(StepId step) const noexcept {
  if (slot_ == 0 || raw(step) == 0) return {};
  detail::Hub& hub = node_->hub();
  return {node_->id, step, hub.lanes().clock().now().time, node_->ticket(), &hub};
}

bool Track::held_slow() const noexcept { return node_->pause != Pause::none || gate_->all_held.load(); }

void Track::pause() {
  if (node_ != nullptr) node_->set_pause(Pause::game);
}

void Track::resume() {
  if (node_ != nullptr && node_->set_pause(Pause::none) && !held() && node_->subject != nullptr) {
    node_->subject->resume();
  }
}

void Track::expose(Exposed value) {
  if (node_ == nullptr) return;
  value.def_.tunable &= static_cast<bool>(value.set_);
  const detail::ValueEntry& entry = node_->chart->add_value(std::move(value.def_));
  detail::Sample* sample = node_->find_value(entry.def.name);
  if (sample == nullptr) sample = &node_->values.emplace_back();
  *sample = {.variable = value.variable_,
             .getter = std::move(value.get_),
             .entry = &entry,
             .setter = std::move(value.set_)};
  node_->update_fast_path();
}

void Track::move_values(const void* from, std::size_t size, void* to) noexcept {
  if (node_ == nullptr) return;
  for (detail::Sample& sample : node_->values) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(sample.variable) - reinterpret_cast<std::uintptr_t>(from);
    if (offset < size) sample.variable = static_cast<char*>(to) + offset;
  }
}

void Track::record_values() {
  if (slot_ != 0 && !node_->hub().muted()) node_->record_values();
}

}  // namespace statescope
