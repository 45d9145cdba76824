// Analysis as a user meets it: each command through the CLI.
#include <algorithm>
#include <fstream>
#include <map>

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

}  // namespace bench
