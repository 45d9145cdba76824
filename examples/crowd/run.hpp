// The flags, the pace and the timing of one run of the crowd workload, shared with the benchmark's peers.
#pragma once

#include <CLI/CLI.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <span>
#include <thread>

#include "examples/crowd/system.hpp"
#include "examples/crowd/workload.hpp"

namespace crowd {

inline void add_flags(CLI::App& app, Settings& settings) {
  app.add_option("--machines", settings.machines, "How many machines")->check(CLI::Range(1, 4'000'000));
  app.add_option("--transitions", settings.transitions, "How many transitions in all")
      ->check(CLI::Range(0LL, 2'000'000'000LL));
  app.add_option("--rate", settings.rate, "Transitions a second, at 60 Hz; without it, flat out")
      ->check(CLI::Range(1, 1'000'000'000));
  app.add_option_function<std::string>(
         "--order", [&](const std::string& order) { settings.sweep = order == "sweep"; },
         "The default is random")
      ->check(CLI::IsMember({"sweep", "random"}));
  app.add_option("--seed", settings.seed, "The same seed gives the same events");
}

class Run {
 public:
  explicit Run(const Settings& settings) : settings_(settings) {}

  // Calls `frame(cues)` for each frame, at the pace asked for, until it returns false.
  template <class Frame>
  void play(std::span<Cue> cues, Frame frame) {
    process_cpu_ = cpu_seconds(Cpu::process);
    game_cpu_ = cpu_seconds(Cpu::thread);
    const auto start = std::chrono::steady_clock::now();
    started_ = std::chrono::duration<double>(start.time_since_epoch()).count();
    for (std::int64_t number = 1; played_ < cues.size(); ++number) {
      const std::uint64_t end = settings_.after_frames(number);
      const double before = settings_.rate != 0 ? cpu_seconds(Cpu::thread) : 0;
      if (!frame(cues.subspan(played_, end - played_))) break;
      played_ = end;
      if (settings_.rate == 0) continue;
      worst_frame_ = std::max(worst_frame_, cpu_seconds(Cpu::thread) - before);
      std::this_thread::sleep_until(start + std::chrono::nanoseconds(number * 1'000'000'000 / 60));
    }
    game_cpu_ = cpu_seconds(Cpu::thread) - game_cpu_;
  }

  // One line of JSON, with seconds of the monotonic clock and of CPU since play began.
  void report() const {
    std::printf(R"({"transitions":%llu,"started":%.6f,"game_thread_cpu":%.6f,"process_cpu":%.6f,)"
                R"("worst_frame":%.6f})"
                "\n",
                static_cast<unsigned long long>(played_), started_, game_cpu_,
                cpu_seconds(Cpu::process) - process_cpu_, worst_frame_);
  }

 private:
  const Settings& settings_;
  std::uint64_t played_ = 0;
  double started_ = 0;
  double process_cpu_ = 0;
  double game_cpu_ = 0;
  // In CPU time, and only at a pace.
  double worst_frame_ = 0;
};

}  // namespace crowd
