// Runs Statescope beside its peers, and prints ours, theirs and the ratio for each target.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "tests/bench/recorders.hpp"
#include "tests/bench/table.hpp"

namespace bench {
namespace {

using Runs = std::vector<Measure>;

struct Contest {
  Runs ours, clocked, tracy, rows;
};

// The recorders take turns, so that a change in the machine's mood touches them all.
Contest contest(crowd::Settings settings, int rounds, bool with_clock) {
  Contest runs;
  for (int round = 1; round <= rounds; ++round) {
    settings.seed = round;
    runs.ours.push_back(run_statescope(settings));
    if (with_clock) runs.clocked.push_back(run_statescope(settings, true));
    if (has_tracy()) runs.tracy.push_back(run_tracy(settings));
    crowd::Settings fewer = settings;
    fewer.transitions = std::min<std::uint64_t>(settings.transitions, 1'000'000);
    runs.rows.push_back(run_rows(fewer));
  }
  return runs;
}

// Gives Tracy's time on the game thread.
double compare_recorders(const Options& options) {
  const int rounds = options.quick ? 1 : 5;
  const auto rows = [&](const char* name, const char* unit, const Contest& runs, const Runs& ours,
                        double Measure::* field, double tracy_target, double rows_target = unmeasured) {
    print({name, unit, median(ours, field), "Tracy", median(runs.tracy, field), tracy_target}, options);
    if (&ours == &runs.clocked) return;
    print({name, unit, median(ours, field), "row per message", median(runs.rows, field), rows_target},
          options);
  };
  const Contest flat = contest({}, rounds, true);
  rows("Game thread with dispatch, frame clock", "ns", flat, flat.ours, &Measure::game_thread_ns, 3);
  rows("Game thread with dispatch, a clock read each", "ns", flat, flat.clocked, &Measure::game_thread_ns, 1);
  rows("Flat out to a closed file", "M/s", flat, flat.ours, &Measure::millions_a_second, 4, 40);
  rows("Flat out to a closed file, a clock read each", "M/s", flat, flat.clocked, &Measure::millions_a_second,
       2);
  rows("CPU of both processes, flat out", "ns", flat, flat.ours, &Measure::all_cpu_ns, 5);
  rows("Server memory at 10 M", "MiB", flat, flat.ours, &Measure::server_mebibytes, 4);
  if (!options.quick) {
    print({"Server memory at 100 M", "MiB", run_statescope({.transitions = 100'000'000}).server_mebibytes},
          options);
  }
  const Contest sweep = contest({.sweep = true}, options.quick ? 1 : 3, false);
  rows("Disk, sweep, flat out", "B", sweep, sweep.ours, &Measure::disk_bytes, 2);
  const Contest paced =
      contest({.transitions = options.quick ? 150'000U : 600'000U, .rate = 30'000, .sweep = true}, 1, false);
  rows("CPU off the game thread, 60 Hz", "ns", paced, paced.ours, &Measure::other_threads_ns, 2);
  rows("Disk, sweep, 60 Hz", "B", paced, paced.ours, &Measure::disk_bytes, 2);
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
    } else if (std::set<std::string>{"record", "dispatch", "query", "analysis", "live", "command"}.contains(
                   argument)) {
      options.parts.insert(argument);
    } else {
      std::cerr << "usage: scripts/bench [--json] [--quick] [record] [dispatch] [query] [analysis] [live] "
                   "[command]\n";
      return 2;
    }
  }
  const bench::Scratch cache;
  setenv("XDG_CACHE_HOME", cache.path.c_str(), 1);
  setenv("SPDLOG_LEVEL", "warn", 1);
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
  if (options.wants("live")) bench::time_live_findings(options);
  if (options.wants("command")) bench::time_commands(options);
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 2;
}
