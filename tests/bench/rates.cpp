// bench_rates [SEEDS]: counts the healthy runs with a finding, and the planted faults that are caught. Prints
// one JSON object for each workload.
#include <cstdio>
#include <cstdlib>
#include <functional>

#include "tests/analysis/workloads.hpp"

namespace statescope::test {
namespace {

using crowd::Fault;

// Thresholds are chosen on the seeds below this, and measured on those from it on.
constexpr std::uint64_t first_seed = 1'001;

// `run` plays a game and gives the name of the machine with the fault.
void count(const std::string& name, std::uint64_t seeds,
           const std::function<std::string(Game&, std::uint64_t, Fault)>& run) {
  const std::uint64_t planted = (seeds + 3) / 4;
  int false_alarms = 0;
  int passing_alarms = 0;
  std::array<int, 3> caught{};
  for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    Game healthy;
    bool alarmed = false;
    healthy.each_second = [&](std::int64_t second) {
      alarmed = alarmed || (second % 5 == 0 && !findings(healthy.view()).empty());
    };
    run(healthy, seed, Fault::none);
    const bool at_end = !findings(healthy.view()).empty();
    false_alarms += at_end ? 1 : 0;
    passing_alarms += at_end || alarmed ? 1 : 0;
    if (seed >= first_seed + planted) continue;
    for (const Fault fault : {Fault::stuck, Fault::flapping}) {
      Game game;
      const std::string victim = run(game, seed, fault);
      caught[raw(fault)] += std::ranges::count(findings(game.view()),
                                               (fault == Fault::stuck ? "stuck " : "flapping ") + victim);
    }
  }
  std::printf(R"({"name":"%s","healthy":%d,"alarms_at_end":%d,"alarms_ever":%d,)"
              R"("planted":%d,"stuck":%d,"flapping":%d})"
              "\n",
              name.c_str(), static_cast<int>(seeds), false_alarms, passing_alarms, static_cast<int>(planted),
              caught[1], caught[2]);
  std::fflush(stdout);
}

void count_rates(std::uint64_t seeds) {
  for (const auto& size : {std::pair{20U, 5'000U}, {200U, 20'000U}, {200U, 100'000U}, {2'000U, 400'000U}}) {
    count(
        "crowd, " + std::to_string(size.first) + " machines, " + std::to_string(size.second) + " transitions",
        seeds, [&](Game& game, std::uint64_t seed, Fault fault) {
          const crowd::Settings settings{
              .machines = size.first, .transitions = size.second, .seed = seed, .fault = fault};
          play_crowd(game, settings);
          return "enemy/" + std::to_string(settings.victim());
        });
  }
  for (std::size_t waits = 0; waits < waits_names.size(); ++waits) {
    for (const std::uint32_t machines : {20U, 200U}) {
      count(std::string(waits_names[waits]) + ", " + std::to_string(machines) + " machines", seeds,
            [&](Game& game, std::uint64_t seed, Fault fault) {
              play(game,
                   {.waits = static_cast<Waits>(waits), .machines = machines, .seed = seed, .fault = fault});
              return "enemy/0";
            });
    }
  }
}

}  // namespace
}  // namespace statescope::test

int main(int argc, char** argv) {
  const long long seeds = argc == 2 ? std::atoll(argv[1]) : 100;
  if (argc > 2 || seeds <= 0) {
    std::fputs("usage: bench_rates [SEEDS]\n", stderr);
    return 2;
  }
  try {
    statescope::test::count_rates(seeds);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "bench_rates: %s\n", failure.what());
    return 1;
  }
}
