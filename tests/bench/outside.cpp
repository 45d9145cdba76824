// What a user waits for: queries and commands through the CLI and HTTP, against a real server.
#include <algorithm>
#include <chrono>
#include <random>
#include <thread>

#include "tests/bench/recorders.hpp"
#include "tests/bench/table.hpp"

namespace bench {
namespace {

// In milliseconds, sorted. Each call follows a pause of up to one frame.
template <class Call>
std::vector<double> time_calls(std::size_t count, Call call) {
  std::minstd_rand random;
  std::vector<double> times(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 16'667));
    const auto start = std::chrono::steady_clock::now();
    call(i);
    times[i] = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace

void time_queries_from_outside(const Options& options, const std::string& millions) {
  Server server;
  Process({program("crowd"), "--transitions", millions + "000000"}).wait();
  const auto row = [&](const char* name, auto call) {
    print({millions + " M: " + name, "ms", time_calls(7, call)[3]}, options);
  };
  // A million transitions take 33 seconds of game time.
  const auto moment = [&](std::size_t i) { return std::to_string(std::stoul(millions) * 4 * (i + 1)); };
  const auto enemy = [](std::size_t i) { return "enemy/" + std::to_string(1000 * i + 7); };
  row("all states at a time, HTTP", [&](std::size_t i) {
    server.post("machines", R"({"limit":10000,"at":{"time":)" + moment(i) + "}}", "enemy/9999");
  });
  row("all states at a time, CLI", [&](std::size_t i) {
    Process({program("statescope"), "machines", "--json", "--at", moment(i)}).wait();
  });
  row("one machine's history, HTTP", [&](std::size_t i) {
    server.post("records", R"({"limit":100000,"match":{"machine":")" + enemy(i) + "\"}}", "KIND_BEGAN");
  });
  row("one machine's history, CLI",
      [&](std::size_t i) { Process({program("statescope"), "history", "--json", enemy(i)}).wait(); });
  server.process.interrupt();
  print({millions + " M: the server's peak memory through all this", "MiB",
         server.process.wait().peak_mebibytes},
        options);
}

void time_commands(const Options& options) {
  const Server server;
  const Process game({program("traffic_light")});
  Process({program("statescope"), "wait", "north", "Green"}).wait();
  const std::vector<double> times = time_calls(options.quick ? 100 : 1000, [&](std::size_t i) {
    server.post("force",
                std::string(R"({"machine":"north","state":")") + (i % 2 == 0 ? "Red" : "Green") + "\"}",
                R"("taken":true)");
  });
  print(
      {"Command to outcome over HTTP, 60 Hz, p99", "ms", times[times.size() * 99 / 100], "1.5 frames", 25, 1},
      options);
}

// Each is the difference between a long run and a short one, which leaves starting and ending out.
void time_idling(const Options& options) {
  const int seconds = options.quick ? 3 : 20;
  const auto serve = [](int length) {
    Server server;
    std::this_thread::sleep_for(std::chrono::seconds(length));
    server.process.interrupt();
    return server.process.wait().cpu_seconds * 1e3;
  };
  print({"An idle server's CPU, a second", "ms", std::max(serve(seconds) - serve(0), 0.0) / seconds},
        options);
  const auto play = [](std::uint64_t length) {
    const Measure run = run_statescope({.machines = 100, .transitions = length, .rate = 1});
    return run.all_cpu_ns * static_cast<double>(length) / 1e6;
  };
  print({"A game with one transition a second and its server, a second", "ms",
         (play(seconds + 1) - play(1)) / seconds},
        options);
}

}  // namespace bench
