// Times one way of dispatching the crowd workload.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vector>

#include "examples/crowd/workload.hpp"
#include "tests/bench/table_game.hpp"

namespace bench {

struct Workload {
  explicit Workload(const crowd::Settings& settings) : script(crowd::write_script(settings)) {
    TableGame game(settings);
    for (const crowd::Cue cue : script.cues) targets.push_back(game.send(cue));
  }

  crowd::Script script;
  // Where each cue leads, for the styles in which the game's code chooses the state.
  std::vector<crowd::State> targets;
};

inline double thread_cpu_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

// Nanoseconds for each event. Throws unless every machine ends where the script says.
template <class Frame, class Send, class StateOf>
double play(const Workload& work, Frame frame, Send send, StateOf state_of) {
  constexpr std::size_t events_per_frame = 500;
  const std::vector<crowd::Cue>& cues = work.script.cues;
  const double started = thread_cpu_ns();
  for (std::size_t first = 0; first < cues.size(); first += events_per_frame) {
    frame();
    const std::size_t end = std::min(first + events_per_frame, cues.size());
    for (std::size_t i = first; i < end; ++i) send(cues[i], work.targets[i]);
  }
  const double spent = thread_cpu_ns() - started;
  for (std::size_t machine = 0; machine < work.script.last.size(); ++machine) {
    if (state_of(machine) != crowd::state_names[work.script.last[machine]]) {
      throw std::runtime_error("machine " + std::to_string(machine) + " ended in the wrong state");
    }
  }
  return spent / static_cast<double>(cues.size());
}

// Throws unless each machine entered a state at its start and at each of its events.
inline void check_enters(const Workload& work, std::size_t enters) {
  if (enters != work.script.last.size() + work.script.cues.size()) {
    throw std::runtime_error("enter callbacks ran " + std::to_string(enters) + " times, which is wrong");
  }
}

// Prints the median of five runs as one line of JSON.
template <class Run>
void print_median(const char* name, Run run) {
  std::array<double, 5> runs{};
  std::ranges::generate(runs, run);
  std::ranges::sort(runs);
  std::printf("{\"name\":\"%s\",\"ns\":%.2f}\n", name, runs[runs.size() / 2]);
  std::fflush(stdout);
}

double play_msm(const Workload& work);

}  // namespace bench
