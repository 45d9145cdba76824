// The command line and main loop that the small example games share.
#pragma once

#include <statescope/scope.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace example {

// One with a `value` takes a whole number, and one without is set to 1.
struct Flag {
  std::string name;
  std::string value;
  const char* help;
  unsigned* target;
};

class Loop {
 public:
  // Prints the usage and exits, unless the command line is right.
  Loop(int argc, char** argv, std::vector<Flag> flags = {}) {
    flags.push_back({"--seconds", "N", "Play this much game time without sleeping, then quit", &seconds_});
    flags.push_back(
        {"--seed", "N", "Vary the world and the frame rate; 0, the default, varies nothing", &seed_});
    for (int i = 1; i < argc; ++i) {
      const auto flag = std::ranges::find(flags, argv[i], &Flag::name);
      if (flag == flags.end()) usage(argv[0], flags, std::string_view(argv[i]) == "--help" ? 0 : 2);
      const std::string_view text = flag->value.empty() ? "1" : ++i < argc ? argv[i] : "";
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *flag->target);
      if (error != std::errc() || end != text.data() + text.size()) usage(argv[0], flags, 2);
    }
    random_.seed(seed_);
  }

  // For the scope's `wait_when_full`: a game that does not sleep can outrun its server.
  [[nodiscard]] std::chrono::seconds patience() const { return std::chrono::seconds(seconds_ == 0 ? 0 : 30); }

  // With a seed, from half to twice the usual value.
  double varied(double usual) { return seed_ == 0 ? usual : usual * std::exp2(2 * unit() - 1); }
  // With a seed, whether something that happens about once in `period` does in this frame.
  bool happens(statescope::Duration period) { return seed_ != 0 && unit() * period.seconds() < dt_; }

  // Calls `step` with the length of each frame, until SIGINT, SIGTERM or the end of --seconds.
  template <class Step>
  void run(statescope::Scope& scope, Step step) {
    using Clock = std::chrono::steady_clock;
    static volatile std::sig_atomic_t stopped = 0;
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { stopped = 1; });

    auto next = Clock::now();
    for (double time = 0; stopped == 0 && (seconds_ == 0 || time < seconds_); time += dt_) {
      const std::chrono::nanoseconds dt = frame_length();
      dt_ = statescope::Duration(dt).seconds();
      scope.frame(dt);
      // While all machines are held, the world around them stands still too.
      if (!scope.paused()) step(statescope::Duration(dt));
      if (seconds_ != 0) continue;
      // After a halt in a debugger, it goes on from now and does not rush to catch up.
      next = std::max(next + dt, Clock::now());
      std::this_thread::sleep_until(next);
    }
  }

 private:
  [[noreturn]] static void usage(const char* program, const std::vector<Flag>& flags, int code) {
    std::FILE* const out = code == 0 ? stdout : stderr;
    std::fprintf(out, "Usage: %s [OPTIONS]\n", program);
    for (const Flag& flag : flags)
      std::fprintf(out, "  %-16s %s\n", (flag.name + ' ' + flag.value).c_str(), flag.help);
    std::exit(code);
  }

  // Scaled by hand, since the standard's distributions differ between libraries.
  double unit() { return static_cast<double>(random_() >> 11U) / 0x1p53; }

  // A seed picks the frame rate, makes frames uneven, and adds a hitch now and then.
  std::chrono::nanoseconds frame_length() {
    constexpr std::array rates{60, 30, 144, 20};
    const double seconds = happens(20.0) ? varied(0.25) : varied(1.0 / rates[seed_ % rates.size()]);
    return std::chrono::nanoseconds(std::llround(seconds * 1e9));
  }

  unsigned seconds_ = 0;
  unsigned seed_ = 0;
  std::mt19937_64 random_;
  double dt_ = 0;
};

}  // namespace example
