#include <algorithm>
#include <utility>

#include "fsm/core.hpp"

namespace statescope::detail {

using namespace std::chrono_literals;

void Core::add_timer(Timer timer) {
  const auto place = std::ranges::upper_bound(memory_.timers, timer.due, {}, &Timer::due);
  memory_.timers.insert(place, std::move(timer));
}

void Core::start_timers(StateId state) {
  std::uint32_t nth = 0;
  for (const Edge* edge : tables()[state].timers) {
    add_timer({.due = memory_.clock + std::max(edge->after->load(), 0ns), .owner = state, .nth = ++nth});
  }
}

void Core::start_timer(Duration delay, Timer timer) {
  if (released_ || memory_.life == Memory::Life::stopped) return;
  const Busy busy(*this);
  if (timer.owner != root && !is_active(timer.owner)) return;
  if (memory_.timers.size() >= max_queued)
    return static_cast<void>(refuse({.event = timer.event}, Reason::queue_full));
  timer.due = memory_.clock + std::max<std::chrono::nanoseconds>(delay, 0ns);
  add_timer(std::move(timer));
}

void Core::fire(const Timer& timer) {
  current_ = {};
  memory_.cycle_cut = false;
  if (timer.callback) {
    Context context(*this, timer.owner);
    (*timer.callback)(context);
  } else if (timer.nth == 0) {
    enqueue(memory_.queued, {.event = timer.event, .payload = timer.payload});
  } else {
    const Lease scratch;
    const std::uint32_t life = lives_;
    if (try_edge(*tables()[timer.owner].timers[timer.nth - 1], *scratch)) {
      change({.cause = Cause::timer}, *scratch);
    } else if (lives_ == life) {
      refuse({.cause = Cause::timer}, scratch->refusal, &*scratch);
    }
  }
}

// The clock stops at each timer, so that the next state's timers count from there.
void Core::advance(Duration dt) {
  const std::chrono::nanoseconds until = memory_.clock + std::max<std::chrono::nanoseconds>(dt, 0ns);
  const std::uint32_t life = lives_;
  std::size_t at_one_instant = 0;
  std::vector<StateId> visited;
  auto& timers = memory_.timers;
  while (!timers.empty() && timers.front().due <= until) {
    at_one_instant = timers.front().due > memory_.clock ? 0 : at_one_instant + 1;
    if (at_one_instant > max_steps + max_queued && std::ranges::count(visited, first_leaf()) == 0) {
      visited.push_back(first_leaf());
    } else if (at_one_instant > max_steps + max_queued) {
      cut_cycle(visited);
      std::erase_if(timers, [&](const Timer& timer) { return timer.due <= memory_.clock; });
      continue;
    }
    const Timer due = std::move(timers.front());
    timers.erase(timers.begin());
    memory_.clock = std::max(memory_.clock, due.due);
    fire(due);
    drain();
    if (lives_ != life || (held() && !stepping_)) return;
  }
  memory_.clock = until;
}

// Hooks may change the active states, so each turn looks for the next one that was there from the start.
void Core::pass(Hooks StateSpec::* hooks, const Payload* input) {
  const std::uint32_t life = lives_;
  const std::uint32_t stays = memory_.stays;
  for (Stay turn;;) {
    for (std::size_t i = 0; i < (tables()[turn.state].*hooks).size(); ++i) {
      if (i != 0 && turn.state != root) {
        const Stay* now = stay_in(turn.state);
        if (now == nullptr || now->number != turn.number) break;
      }
      current_ = {.payload = input};
      Context context(*this, turn.state);
      (tables()[turn.state].*hooks)[i](context);
      drain();
      if (lives_ != life || (held() && !stepping_)) return;
    }
    const auto order_of = [&](const Stay& stay) { return tables()[stay.state].order; };
    const auto is_due = [&](const Stay& stay) {
      const bool is_new = stay.number - stays - 1 < memory_.stays - stays;
      return !is_new && !(tables()[stay.state].*hooks).empty();
    };
    const auto later = std::ranges::upper_bound(memory_.active, order_of(turn), {}, order_of);
    const auto next = std::find_if(later, memory_.active.end(), is_due);
    if (next == memory_.active.end()) return;
    turn = *next;
  }
}

void Core::update(Duration dt) {
  if (!running() || depth_ != 0 || held()) return;
  const Busy busy(*this);
  const std::uint32_t life = lives_;
  const auto goes_on = [&] { return lives_ == life && !held(); };
  dt_ = dt;
  take_posted();
  drain();
  if (goes_on()) advance(dt);
  if (goes_on()) pass(&StateSpec::update, nullptr);
  // Guards of eventless edges may read what the game changed since the last step.
  if (goes_on() && tables().has_eventless) {
    memory_.unsettled = true;
    drain();
  }
}

void Core::run_pass(Hooks StateSpec::* hooks, Duration dt, const Payload* input) {
  if (!running() || depth_ != 0 || held()) return;
  const Busy busy(*this);
  if (input == nullptr) dt_ = dt;
  pass(hooks, input);
}

}  // namespace statescope::detail
