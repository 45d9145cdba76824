#include "c/objects.hpp"

namespace statescope::c {

bool CommandLoop::next(Scope& scope, statescope_command& command) {
  if (!poll_) {
    poll_.emplace(scope);
    watched_done_ = 0;
  }
  conclude();
  while (probe_ == nullptr && poll_->run_next()) {
  }
  if (probe_ == nullptr && !next_watched()) {
    poll_->record_watched();
    poll_.reset();
    return false;
  }
  command = {.probe = probe_->handle,
             .user = probe_->user,
             .verb = verb_,
             .index = index_,
             .name = name_.c_str(),
             .value = value_for_c(value_),
             .by = poll_->sender()};
  return true;
}

void CommandLoop::abandon() {
  conclude();
  while (poll_ && poll_->run_next()) {
  }
  poll_.reset();
}

void CommandLoop::hand_over(CProbe& probe, std::int32_t verb, std::int32_t index, std::string_view name,
                            Value value) {
  name_ = name;
  value_ = std::move(value);
  verb_ = verb;
  index_ = index;
  probe_ = std::static_pointer_cast<CProbe>(probe.shared_from_this());
}

void CommandLoop::conclude() {
  const std::shared_ptr<CProbe> probe = std::move(probe_);
  if (probe != nullptr && (verb_ == STATESCOPE_SEND || verb_ == STATESCOPE_FORCE)) {
    poll_->revise(probe->conclude());
  }
}

bool CommandLoop::next_watched() {
  while (probe_ == nullptr && watched_done_ < poll_->watched_count()) {
    // Every machine of a scope of the C API is one of its probes.
    auto* probe = static_cast<CProbe*>(poll_->watched(watched_done_++));
    if (probe != nullptr && !probe->values.empty()) hand_over(*probe, STATESCOPE_WATCH, -1, {}, {});
  }
  return probe_ != nullptr;
}

}  // namespace statescope::c
