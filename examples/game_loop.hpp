// The main loop that the small example games share.
#pragma once

#include <statescope/scope.hpp>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace example {

// Calls `step` with the frame's length 60 times a second, until SIGINT or SIGTERM.
template <class Step>
void run_game(statescope::Scope& scope, Step step) {
  using Clock = std::chrono::steady_clock;
  static volatile std::sig_atomic_t stopped = 0;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { stopped = 1; });

  constexpr std::chrono::nanoseconds dt(16'666'667);
  for (auto next = Clock::now(); stopped == 0; std::this_thread::sleep_until(next)) {
    scope.frame(dt);
    // While all machines are held, the world around them stands still too.
    if (!scope.paused()) step(statescope::Duration(dt));
    // After a halt in a debugger, it goes on from now and does not rush to catch up.
    next = std::max(next + dt, Clock::now());
  }
}

}  // namespace example
