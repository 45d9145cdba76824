#include "fsm/hop.hpp"

namespace statescope {
namespace detail {

constinit thread_local Hop* Hop::untold_ = nullptr;

void Hop::tell() {
  untold_ = nullptr;
  running = nullptr;
  core_.pinned_ = core_.edition_;
  told_.emplace(core_);
  life_ = core_.lives_;
  core_.current_ = {.from = from, .to = to, .step = step_, .event = event_, .exiting = exited_ ? root : from};
  if (!exited_) core_.memory_.active.pop_back();
}

[[gnu::always_inline]] inline bool Hop::call(const Hooks& hooks, StateId state) {
  for (const Context::Callback& hook : hooks) {
    Context context(core_, state);
    hook(context);
    if (told_ && core_.lives_ != life_) [[unlikely]]
      return false;
  }
  return true;
}

[[gnu::always_inline]] inline void Hop::run(const Tables& chart) {
  running = &core_;
  untold_ = this;
  if (!call(chart[from].exit, from)) return;
  exited_ = true;
  if (told_) [[unlikely]] {
    core_.current_.exiting = root;
    core_.move_to(to);
    if (!core_.memory_.timers.empty()) {
      std::erase_if(core_.memory_.timers, [&](const Timer& timer) { return timer.owner == from; });
    }
  } else {
    leaf_ = raw(to);
  }
  if (!call(chart[to].enter, to) || !call(chart.transitioned, root)) return;
  if (told_) [[unlikely]]
    return core_.drain();
  running = nullptr;
  untold_ = nullptr;
}

}  // namespace detail

Result BasicMachine::hop(const detail::Cells& cells, EventId event, std::uint64_t cell) {
  detail::Hop(*core_, owner_, leaf_, event, cell).run(*static_cast<const detail::Edition&>(cells).tables);
  return {};
}

}  // namespace statescope
