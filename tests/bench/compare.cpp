// Runs Statescope beside its peers, and prints ours, theirs and the ratio for each target.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

#include "tests/bench/recorders.hpp"
#include "tests/bench/table.hpp"

namespace bench {
namespace {

using Runs = std::vector<Measure>;

struct Contest {
  std::map<With, Runs> ours;
  Runs tracy, rows;
};

// The recorders take turns, so that a change in the machine's mood touches them all.
Contest contest(crowd::Settings settings, int rounds, const std::vector<With>& ways) {
  Contest runs;
  for (int round = 1; round <= rounds; ++round) {
    settings.seed = round;
    for (const With with : ways) runs.ours[with].push_back(run_statescope(settings, with));
    if (has_tracy()) runs.tracy.push_back(run_tracy(settings));
    crowd::Settings fewer = settings;
    fewer.transitions = std::min<std::uint64_t>(settings.transitions, 1'000'000);
    runs.rows.push_back(run_rows(fewer));
  }
  return runs;
}

struct Targets {
  double tracy = unmeasured;
  // Unless it has one, the run with a clock read each gets no row.
  double clock_each = unmeasured;
  double rows = unmeasured;
};

// Gives Tracy's time on the game thread.
double compare_recorders(const Options& options) {
  const auto rows = [&](const std::string& name, const char* unit, const Contest& runs,
                        double Measure::* field, Targets targets) {
    constexpr std::array suffixes{"", ", a clock read each", ", findings followed", ", dashboard open"};
    for (const auto& [with, ours] : runs.ours) {
      if (with == With::clock_each && std::isnan(targets.clock_each)) continue;
      print({name + suffixes.at(static_cast<std::size_t>(with)), unit, median(ours, field), "Tracy",
             median(runs.tracy, field), with == With::clock_each ? targets.clock_each : targets.tracy},
            options);
    }
    print({name, unit, median(runs.ours.at(With::nothing), field), "row per message",
           median(runs.rows, field), targets.rows},
          options);
  };
  std::vector<With> ways{With::nothing, With::findings};
  if (options.dashboard) ways.push_back(With::dashboard);
  std::vector<With> and_clocked = ways;
  and_clocked.push_back(With::clock_each);

  const Contest flat = contest({}, options.quick ? 1 : 5, and_clocked);
  rows("Game thread with dispatch", "ns", flat, &Measure::game_thread_ns, {3, 1});
  rows("Flat out to a closed file", "M/s", flat, &Measure::millions_a_second, {4, 2, 40});
  rows("CPU of both processes, flat out", "ns", flat, &Measure::all_cpu_ns, {5});
  rows("Server memory at 10 M", "MiB", flat, &Measure::server_mebibytes, {4});
  if (!options.quick) {
    const crowd::Settings longer{.transitions = 100'000'000};
    print({"Server memory at 100 M", "MiB", run_statescope(longer).server_mebibytes}, options);
    print({"Server memory at 100 M, findings followed", "MiB",
           run_statescope(longer, With::findings).server_mebibytes},
          options);
  }
  const Contest sweep = contest({.sweep = true}, options.quick ? 1 : 3, {With::nothing});
  rows("Disk, sweep, flat out", "B", sweep, &Measure::disk_bytes, {2});
  const Contest paced =
      contest({.transitions = options.quick ? 150'000U : 1'800'000U, .rate = 30'000, .sweep = true}, 1, ways);
  rows("CPU off the game thread, 60 Hz", "ns", paced, &Measure::other_threads_ns, {2});
  rows("Disk, sweep, 60 Hz", "B", paced, &Measure::disk_bytes, {2});
  rows("The game's worst frame of 500, 60 Hz", "us", paced, &Measure::worst_frame_us, {});
  return median(flat.tracy, &Measure::game_thread_ns);
}

// The rows of a program that prints {"name": ..., FIELD: ...} on each line.
std::vector<std::pair<std::string, double>> timings(std::vector<std::string> command,
                                                    const std::string& field) {
  Process process(std::move(command));
  std::vector<std::pair<std::string, double>> all;
  for (std::string line = process.line(); !line.empty(); line = process.line()) {
    all.emplace_back(text_in(line, "name"), number_in(line, field));
  }
  process.wait();
  return all;
}

void compare_dispatch(const Options& options, double tracy_ns) {
  const Server server;
  const auto all = timings({program("bench_dispatch")}, "ns");
  const auto msm =
      std::ranges::find_if(all, [](const auto& row) { return row.first.find("MSM") != std::string::npos; });
  for (const auto& [name, ns] : all) {
    if (name == msm->first) continue;
    print({"Dispatch: " + name, "ns", ns, "Boost.MSM", msm->second}, options);
    if (name.find("enter callback") != std::string::npos) {
      print({"Dispatch: " + name, "ns", ns, "(MSM + Tracy)/2", (msm->second + tracy_ns) / 2, 1}, options);
    }
  }
}

void compare_queries(const Options& options) {
  for (const std::string millions : {"10", "100"}) {
    Process process({program("bench_query"), "--transitions", millions + "000000"});
    std::string last;
    for (std::string line = process.line(); !line.empty(); line = process.line()) {
      Row row{millions + " M: " + text_in(line, "name"), "ms", number_in(line, "ms")};
      if (line.find("scan_ms") != std::string::npos) {
        row.peer = "a plain scan";
        row.theirs = number_in(line, "scan_ms");
        if (millions == "100") row.target = row.name.find("history") == std::string::npos ? 50 : 30;
      }
      print(row, options);
      last = line;
    }
    process.wait();
    if (last.find("peak_mib") != std::string::npos) {
      print({millions + " M: peak memory", "MiB", number_in(last, "peak_mib")}, options);
    }
    time_queries_from_outside(options, millions);
    if (options.quick) break;
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  bench::Options options;
  for (const std::string argument : std::vector(argv + 1, argv + argc)) {
    if (argument == "--json") {
      options.json = true;
    } else if (argument == "--quick") {
      options.quick = true;
    } else if (argument == "--dashboard") {
      options.dashboard = true;
    } else if (std::set<std::string>{"record", "dispatch", "query", "analysis", "command", "idle", "shapes"}
                   .contains(argument)) {
      options.parts.insert(argument);
    } else {
      std::cerr << "usage: scripts/bench [--json] [--quick] [--dashboard] [record] [dispatch] [query] "
                   "[analysis] [command] [idle] [shapes]\n";
      return 2;
    }
  }
  const bench::Scratch cache;
  setenv("XDG_CACHE_HOME", cache.path.c_str(), 1);
  if (!bench::has_tracy()) std::cerr << "Tracy is left out: docs/performance.md says how to add it.\n";
  if (!options.json) {
    std::printf("%-60s %8s %-4s %-16s %8s %7s %7s\n", "", "ours", "", "peer", "theirs", "ratio", "target");
  }
  double tracy_ns = bench::unmeasured;
  if (options.wants("record")) {
    tracy_ns = bench::compare_recorders(options);
  } else if (options.wants("dispatch") && bench::has_tracy()) {
    tracy_ns = bench::run_tracy({}).game_thread_ns;
  }
  if (options.wants("dispatch")) bench::compare_dispatch(options, tracy_ns);
  if (options.wants("query")) bench::compare_queries(options);
  if (options.wants("analysis")) bench::time_analyses(options);
  if (options.wants("command")) bench::time_commands(options);
  if (options.wants("idle")) bench::time_idling(options);
  if (options.wants("shapes")) bench::time_shapes(options);
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 2;
}
