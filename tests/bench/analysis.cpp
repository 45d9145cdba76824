// bench_analysis [--transitions N]: times each analysis on a recording of the crowd workload, from a file
// that nothing has read yet. Prints one JSON object a line, with `name` and `ms`. bench_analysis --rates
// SEEDS: counts the healthy runs with a finding, and the planted faults that are caught.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include "tests/analysis/workloads.hpp"

namespace statescope::test {
namespace {

using crowd::Fault;

constexpr const char* rules = R"(
[[rule]]
never = { from = "Dead", to = "Flee" }
[[rule]]
state = "Stunned"
at_most = "30s"
[[rule]]
when = { enters = "Alert" }
then = { exits = "Alert" }
within = "30s"
[[rule]]
never_together = [{ machine = "enemy/1", state = "Dead" }, { machine = "enemy/1", state = "Idle" }]
)";

void time(const char* name, const std::function<bool()>& run) {
  const auto start = std::chrono::steady_clock::now();
  if (!run()) throw std::runtime_error(std::string("wrong answer from ") + name);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  std::printf("{\"name\":\"%s\",\"ms\":%.3f}\n", name, taken.count());
  std::fflush(stdout);
}

void time_analyses(std::uint64_t transitions) {
  Game game;
  play_crowd(game, {.transitions = transitions});
  const std::filesystem::path file = game.close();
  const store::View view = store::open_file(file);
  time("findings", [&] { return findings(view).empty(); });
  time("findings, asked again", [&] { return findings(view).empty(); });
  time("coverage", [&] { return analyse({view}, "coverage {}").coverage().charts_size() == 1; });
  time("totals", [&] { return analyse({view}, "totals {}").totals().states_size() != 0; });
  time("diff with itself, after totals", [&] {
    const pb::Reply reply =
        analyse({view, store::open_file(file)}, R"(diff { a { recordings: "0" } b { recordings: "1" } })");
    return reply.diff().differences().empty() && reply.diff().matched() == 10'000;
  });
  time("check of four rules", [&] { return check(view, rules).passed(); });
}

// `run` plays a game and gives the name of the machine with the fault.
void count(const std::string& name, std::uint64_t seeds,
           const std::function<std::string(Game&, std::uint64_t, Fault)>& run) {
  const std::uint64_t planted = (seeds + 3) / 4;
  int false_alarms = 0;
  std::array<int, 3> caught{};
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    for (const Fault fault : {Fault::none, Fault::stuck, Fault::flapping}) {
      if (fault != Fault::none && seed > planted) break;
      Game game;
      const std::string victim = run(game, seed, fault);
      const std::vector<std::string> found = findings(game.view());
      false_alarms += fault == Fault::none && !found.empty() ? 1 : 0;
      caught[raw(fault)] +=
          std::ranges::count(found, (fault == Fault::stuck ? "stuck " : "flapping ") + victim);
    }
  }
  std::printf(R"({"name":"%s","healthy":%d,"false_alarms":%d,"planted":%d,"stuck":%d,"flapping":%d})"
              "\n",
              name.c_str(), static_cast<int>(seeds), false_alarms, static_cast<int>(planted), caught[1],
              caught[2]);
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
  const std::string_view flag = argc == 3 ? argv[1] : "--transitions";
  const long long number = argc == 3 ? std::atoll(argv[2]) : 10'000'000;
  if ((argc != 1 && argc != 3) || (flag != "--transitions" && flag != "--rates") || number <= 0) {
    std::fputs("usage: bench_analysis [--transitions N | --rates SEEDS]\n", stderr);
    return 2;
  }
  try {
    flag == "--rates" ? statescope::test::count_rates(number) : statescope::test::time_analyses(number);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "bench_analysis: %s\n", failure.what());
    return 1;
  }
}
