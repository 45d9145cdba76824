// Thousands of enemies that change state as fast as they are told: the workload of the benchmarks.
#include <statescope/machine.hpp>

#include <csignal>
#include <fstream>
#include <iostream>
#include <mutex>
#include <optional>

#include "examples/crowd/crew.hpp"
#include "examples/crowd/run.hpp"

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

struct Options {
  crowd::Settings settings;
  unsigned threads = 1;
  std::string truth;
  bool clock_each = false;
  bool report = false;
  bool crash = false;
  std::size_t buffer = ss::ScopeOptions().buffer_bytes;
};

struct Enemy {
  std::string name;
};

// Each transition as the game's own callback saw it.
class Truth {
 public:
  explicit Truth(const std::string& path) : file_(path, std::ios::binary) { file_ << "machine,from,to\n"; }

  void add(const Enemy& enemy, const ss::Context& change) {
    const std::lock_guard lock(mutex_);
    file_ << enemy.name << ',' << change.path(change.from()) << ',' << change.path(change.to()) << '\n';
  }
  [[nodiscard]] bool written() { return static_cast<bool>(file_.flush()); }

 private:
  std::mutex mutex_;
  std::ofstream file_;
};

// Events are declared in the workload's order, so the id of each is its number plus one.
ss::Chart<Enemy> enemy_chart() {
  ss::Chart<Enemy> chart("Enemy");
  for (const std::string_view event : crowd::event_names) chart.event(event);
  for (std::size_t from = 0; from < crowd::edges.size(); ++from) {
    auto state = chart.state(crowd::state_names[from]);
    for (const crowd::Edge edge : crowd::edges[from])
      state.on(crowd::event_names[edge.event], crowd::state_names[edge.to]);
  }
  return chart;
}

volatile std::sig_atomic_t stopped = 0;

// Not inlined, since `play` has no registers to spare for this loop.
[[gnu::noinline]] void send_all(ss::Machine<Enemy>* machines, std::span<const crowd::Cue> cues) {
  for (const crowd::Cue cue : cues) machines[cue.machine()].send(ss::EventId{cue.event() + 1U});
}

int play(const Options& options) {
  const crowd::Settings& settings = options.settings;
  ss::Chart<Enemy> chart = enemy_chart();
  std::optional<Truth> truth;
  if (!options.truth.empty()) {
    if (!truth.emplace(options.truth).written()) {
      std::cerr << "crowd: cannot write " << options.truth << '\n';
      return 2;
    }
    chart.on_transition([&](Enemy& enemy, ss::Context& change) { truth->add(enemy, change); });
  }
  if (settings.fault != crowd::Fault::none) {
    if (settings.machines < 2) {
      std::cerr << "crowd: --plant needs at least 2 machines\n";
      return 2;
    }
    std::cout << "enemy/" << settings.victim() << '\n' << std::flush;
  }
  crowd::Script script = crowd::write_script(settings);

  // At a game's pace nothing waits for the server but the last flush.
  ss::Scope scope({.game = "crowd",
                   .allow_control = true,
                   .buffer_bytes = options.buffer,
                   .wait_when_full = settings.rate == 0 ? 30s : 0s,
                   .flush_timeout = 30s,
                   .wall_time_per_record = options.clock_each});
  std::vector<Enemy> enemies(settings.machines);
  std::vector<ss::Machine<Enemy>> machines;
  machines.reserve(enemies.size());
  for (Enemy& enemy : enemies) {
    enemy.name = "enemy/" + std::to_string(machines.size());
    machines.emplace_back(scope, chart, enemy, enemy.name);
  }

  const auto send = [all = machines.data()](crowd::Cue cue) { send_all(all, {&cue, 1}); };
  std::optional<crowd::Crew> crew;
  if (options.threads > 1) crew.emplace(options.threads, send);
  crowd::Run run(settings);
  run.play(script.cues, [&](std::span<const crowd::Cue> cues) {
    scope.frame(1.0 / 60);
    if (crew) {
      crew->play(cues);
    } else {
      send_all(machines.data(), cues);
    }
    return stopped == 0;
  });

  if (options.crash) {
    if (truth && !truth->written()) return 2;
    crowd::be_killed();
  }
  // The recording ends with the crowd still standing.
  if (!scope.shutdown())
    std::cerr << "crowd: no server took the whole recording; start one with: statescope serve\n";
  if (options.report) run.report();
  return !truth || truth->written() ? 0 : 2;
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  CLI::App app("A crowd of enemies with one chart, recorded at the server that STATESCOPE_URL names.");
  crowd::add_flags(app, options.settings);
  app.add_option("--threads", options.threads,
                 "Deal the machines out to this many threads, anew several times a frame")
      ->check(CLI::Range(1, 256));
  app.add_option("--truth", options.truth, "Write each transition, as the game saw it, to this CSV file");
  app.add_option_function<std::string>(
         "--plant",
         [&](const std::string& fault) {
           options.settings.fault = fault == "stuck" ? crowd::Fault::stuck : crowd::Fault::flapping;
         },
         "Give one machine this fault, and print its name")
      ->check(CLI::IsMember({"stuck", "flapping"}));
  app.add_flag("--crash", options.crash, "Be killed right after the last transition");
  app.add_option("--buffer", options.buffer, "Bytes for the records that the server has yet to acknowledge");
  app.add_flag("--clock-each", options.clock_each, "Give each record its own wall time");
  app.add_flag("--report", options.report, "Print the run's times as JSON");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  for (const int signal : {SIGINT, SIGTERM}) {
    // A second one ends it at once.
    std::signal(signal, [](int which) {
      stopped = 1;
      std::signal(which, SIG_DFL);
    });
  }
  return play(options);
}
