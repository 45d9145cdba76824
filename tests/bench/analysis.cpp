// Analysis as a user meets it: each command through the CLI, and what following findings costs ingest.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>
#include <optional>

#include "tests/bench/recorders.hpp"
#include "tests/bench/table.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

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
[[rule]]
no_findings = true
)";

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct Timed {
  std::vector<std::string> words;
  // Part of the first line that it prints; empty if it must print nothing.
  std::string expected;
};

// Gives the seconds that it takes with an empty cache.
std::pair<double, Process::Usage> time_command(Timed command) {
  const Scratch cache;
  const std::string name = command.words[0];
  command.words.insert(command.words.begin(),
                       {"env", "XDG_CACHE_HOME=" + cache.path.string(), program("statescope")});
  command.words.emplace_back("--json");
  const double start = steady_seconds();
  Process process(std::move(command.words));
  const std::string line = process.line();
  const Process::Usage usage = process.wait();
  if (command.expected.empty() ? !line.empty() : line.find(command.expected) == std::string::npos)
    throw std::runtime_error("a wrong answer from " + name + ": " + line);
  return {steady_seconds() - start, usage};
}

// The time is to the game's last acknowledgement, and the CPU includes the findings of every record.
Measure ingest(std::uint64_t transitions, std::uint64_t rate, bool followed) {
  Server server;
  std::optional<Process> watcher;
  if (followed)
    watcher.emplace(std::vector<std::string>{program("statescope"), "findings", "--watch", "--json"});
  std::vector<std::string> command{program("crowd"), "--report", "--transitions",
                                   std::to_string(transitions)};
  if (rate != 0) command.insert(command.end(), {"--rate", std::to_string(rate), "--order", "sweep"});
  Process game(command);
  const std::string report = game.line();
  const double seconds = steady_seconds() - number_in(report, "started");
  game.wait();
  if (watcher) {
    if (const std::string line = watcher->line(); !line.empty())
      throw std::runtime_error("a false alarm: " + line);
    watcher->wait();
  }
  server.process.interrupt();
  const Process::Usage usage = server.process.wait();
  const auto count = static_cast<double>(transitions);
  const double cpu = number_in(report, "process_cpu") + usage.cpu_seconds;
  return {.other_threads_ns = (cpu - number_in(report, "game_thread_cpu")) * 1e9 / count,
          .all_cpu_ns = cpu * 1e9 / count,
          .millions_a_second = count / 1e6 / seconds,
          .server_mebibytes = usage.peak_mebibytes};
}

}  // namespace

void time_analyses(const Options& options) {
  std::map<std::string, double> at_ten;
  for (const std::string millions : {"10", "100"}) {
    const Scratch folder;
    const std::string file = folder.path / "a.statescope";
    const std::string copy = folder.path / "b.statescope";
    const std::string rules_file = folder.path / "rules.toml";
    Process({program("statescope"), "record", "-o", file, "--", program("crowd"), "--transitions",
             millions + "000000"})
        .wait();
    // No machine parts from its copy, so diff has to compare every step.
    fs::copy_file(file, copy);
    std::ofstream(rules_file) << rules;
    for (const Timed& command :
         std::vector<Timed>{{{"findings", "-r", file}, ""},
                            {{"coverage", "-r", file}, R"("transitions_covered":24)"},
                            {{"totals", "-r", file}, R"("state":"Idle")"},
                            {{"diff", file, copy}, ""},
                            {{"check", rules_file, "-r", file}, R"("verdict":"pass")"}}) {
      std::vector<double> times(options.quick ? 1 : 3);
      double memory = 0;
      for (double& time : times) {
        const auto [seconds, usage] = time_command(command);
        time = seconds * 1e3;
        memory = std::max(memory, usage.peak_mebibytes);
      }
      std::ranges::sort(times);
      const std::string& name = command.words[0];
      Row row{millions + " M: " + name + ", CLI", "ms", times[times.size() / 2]};
      if (const auto [smaller, first] = at_ten.try_emplace(name, row.ours); !first) {
        row.peer = "ten times 10 M";
        row.theirs = 10 * smaller->second;
      }
      print(row, options);
      print({millions + " M: " + name + ", peak memory", "MiB", memory}, options);
    }
    if (options.quick) break;
  }
}

void time_live_findings(const Options& options) {
  const auto compare = [&](const std::string& size, std::uint64_t transitions, std::uint64_t rate,
                           int rounds) {
    std::vector<Measure> with;
    std::vector<Measure> without;
    for (int round = 0; round < rounds; ++round) {
      with.push_back(ingest(transitions, rate, true));
      without.push_back(ingest(transitions, rate, false));
    }
    const auto row = [&](const char* name, const char* unit, double Measure::* field) {
      print({"Findings followed, " + size + ": " + name, unit, median(with, field), "not followed",
             median(without, field)},
            options);
    };
    if (rate == 0) row("ingest", "M/s", &Measure::millions_a_second);
    if (rate == 0) row("CPU of both processes", "ns", &Measure::all_cpu_ns);
    if (rate != 0) row("CPU off the game thread", "ns", &Measure::other_threads_ns);
    row("server memory", "MiB", &Measure::server_mebibytes);
  };
  const int rounds = options.quick ? 1 : 3;
  compare("10 M", 10'000'000, 0, rounds);
  if (!options.quick) compare("100 M", 100'000'000, 0, rounds);
  compare("60 Hz", options.quick ? 150'000 : 600'000, 30'000, 1);
}

}  // namespace bench
