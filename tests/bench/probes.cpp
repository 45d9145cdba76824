// Times the crowd workload on a C++ probe and through the C API's shared library, recorded to the server at
// STATESCOPE_URL. Usage: bench_probes CUES, where CUES is a file to write for the C# benchmark.
#include <statescope/statescope.h>

#include <fstream>
#include <statescope/probe.hpp>

#include "tests/bench/dispatch.hpp"

namespace bench {
namespace {

constexpr double frame_seconds = 1.0 / 60;

std::string probe_name(std::size_t number) { return "enemy/" + std::to_string(number); }

// The run counts only if the server took all of it.
template <class Frame, class Report, class Shutdown>
double time_reports(const Workload& work, Frame frame, Report report, Shutdown shutdown) {
  std::vector<crowd::State> states(work.script.last.size(), crowd::idle);
  for (std::size_t machine = 0; machine < states.size(); ++machine) report(machine, crowd::idle);
  const double ns = play(
      work, frame,
      [&](crowd::Cue cue, crowd::State to) { report(cue.machine(), states[cue.machine()] = to); },
      [&](std::size_t machine) { return crowd::state_names[states[machine]]; });
  if (!shutdown()) throw std::runtime_error("the server at STATESCOPE_URL did not take the whole run");
  return ns;
}

double through_cpp(const Workload& work) {
  statescope::Scope scope({.game = "bench_probes", .wait_when_full = std::chrono::seconds(30)});
  const statescope::ProbeChart chart(scope, "Enemy",
                                     {.states = {crowd::state_names.begin(), crowd::state_names.end()}});
  std::vector<statescope::Probe> probes;
  while (probes.size() < work.script.last.size()) probes.emplace_back(chart, probe_name(probes.size()));
  return time_reports(
      work, [&] { scope.frame(frame_seconds); },
      [&](std::size_t machine, crowd::State to) { probes[machine].report(to); },
      [&] { return scope.shutdown(); });
}

double through_c(const Workload& work) {
  const statescope_scope_options options{.game = "bench_probes", .wait_when_full = 30};
  const statescope_scope scope = statescope_scope_create(&options);
  std::array<const char*, crowd::state_names.size()> names{};
  std::ranges::transform(crowd::state_names, names.begin(), [](auto name) { return name.data(); });
  const statescope_shape shape{.states = {names.data(), names.size()}};
  const statescope_chart chart = statescope_chart_create(scope, "Enemy", &shape);
  std::vector<statescope_probe> probes;
  while (probes.size() < work.script.last.size()) {
    probes.push_back(statescope_probe_create(chart, probe_name(probes.size()).c_str(), 0, nullptr));
  }
  const double ns = time_reports(
      work,
      [&] {
        statescope_tick(scope, frame_seconds);
        for (statescope_command command; statescope_next_command(scope, &command);) {
        }
      },
      [&](std::size_t machine, crowd::State to) {
        statescope_report(probes[machine], to, nullptr, STATESCOPE_HERE);
      },
      [&] { return statescope_shutdown(scope); });
  statescope_scope_destroy(scope);
  return ns;
}

// One 32-bit number for each: the machine's times 8, plus the state that it goes to.
void write_cues(const Workload& work, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (std::size_t i = 0; i < work.targets.size(); ++i) {
    const std::uint32_t cue = work.script.cues[i].machine() * 8 + work.targets[i];
    file.write(reinterpret_cast<const char*>(&cue), sizeof cue);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give a file for the cues");
  const bench::Workload work({.transitions = 2'000'000});
  bench::write_cues(work, argv[1]);
  bench::print_median("C++ probe", [&] { return bench::through_cpp(work); });
  bench::print_median("C", [&] { return bench::through_c(work); });
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_probes: %s\n", error.what());
  return 1;
}
