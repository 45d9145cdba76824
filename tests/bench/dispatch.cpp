// Times the crowd workload in each style, recorded to the server at STATESCOPE_URL, and on Boost.MSM.
// Usage: bench_dispatch [EVENTS [PART_OF_A_NAME [MACHINES]]]
#include "tests/bench/dispatch.hpp"

#include <deque>
#include <numeric>
#include <statescope/statescope.hpp>
#include <thread>

namespace bench {
namespace {

namespace ss = statescope;
using namespace std::chrono_literals;
using crowd::Cue;
using Names = std::array<std::string_view, crowd::state_names.size()>;

constexpr Names nested_paths{
    "Alive/Calm/Idle",   "Alive/Calm/Patrol", "Alive/Calm/Alert",   "Alive/Hunt/Chase",
    "Alive/Hunt/Attack", "Alive/Hurt/Flee",   "Alive/Hurt/Stunned", "Dead"};

struct Agent {
  void count_enter() { ++enters; }

  std::uint32_t enters = 0;
  crowd::State wanted = crowd::idle;
  int health = 100;
  float speed = 2;
  bool armed = true;
};
using Chart = ss::Chart<Agent>;
using Machine = ss::Machine<Agent>;

std::string machine_name(std::size_t number) { return "enemy/" + std::to_string(number); }
std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// One recorded run. It counts only if the server took all of it.
class Run {
 public:
  explicit Run(const Workload& work)
      : work(work),
        scope({.game = "bench_dispatch", .wait_when_full = 30s}),
        agents(work.script.last.size()) {
    for (int tries = 0; !scope.connected(); ++tries) {
      if (tries == 1000) throw std::runtime_error("no server answers at STATESCOPE_URL; start one first");
      std::this_thread::sleep_for(10ms);
    }
  }

  template <class Send, class StateOf>
  double time(Send send, StateOf state_of) {
    const double ns = play(work, [this] { scope.frame(16'666'667ns); }, send, state_of);
    if (!scope.shutdown()) throw std::runtime_error("the server did not take the whole run");
    return ns;
  }

  std::vector<Machine> machines(const Chart& chart) {
    std::vector<Machine> all;
    all.reserve(agents.size());
    for (Agent& agent : agents) all.emplace_back(scope, chart, agent, machine_name(all.size()));
    return all;
  }

  // For machines that count each leaf that they enter.
  template <class Send>
  double time_counting(std::vector<Machine>& all, Send send) {
    const double ns = time(send, [&](std::size_t machine) { return last_part(all[machine].state()); });
    check_enters(work, std::transform_reduce(agents.begin(), agents.end(), std::size_t{0}, std::plus(),
                                             std::mem_fn(&Agent::enters)));
    return ns;
  }

  const Workload& work;
  ss::Scope scope;
  std::vector<Agent> agents;
};

auto sender(Chart& chart, std::vector<Machine>& machines) {
  std::array<ss::EventId, crowd::event_names.size()> ids{};
  std::ranges::transform(crowd::event_names, ids.begin(), [&](auto name) { return chart.event(name); });
  return [ids, all = machines.data()](Cue cue, crowd::State) { all[cue.machine()].send(ids[cue.event()]); };
}

double time_events(Run& run, Chart& chart) {
  auto machines = run.machines(chart);
  return run.time_counting(machines, sender(chart, machines));
}

Chart counting_states(const Names& paths) {
  Chart chart("Enemy");
  for (const std::string_view path : paths) chart.state(path).on_enter(&Agent::count_enter);
  return chart;
}

template <class AddEdge>
void for_each_edge(Chart& chart, const Names& paths, AddEdge add) {
  for (std::size_t from = 0; from < paths.size(); ++from) {
    auto state = chart.state(paths[from]);
    for (const crowd::Edge edge : crowd::edges[from])
      add(state, crowd::event_names[edge.event], paths[edge.to]);
  }
}

void add_edges(Chart& chart, const Names& paths) {
  for_each_edge(chart, paths, [](auto& state, auto event, auto to) { state.on(event, to); });
}

double bare_table(Run& run) {
  Chart chart("Enemy");
  add_edges(chart, crowd::state_names);
  auto machines = run.machines(chart);
  return run.time(sender(chart, machines), [&](std::size_t machine) { return machines[machine].state(); });
}

template <const Names& Paths>
double table(Run& run) {
  Chart chart = counting_states(Paths);
  add_edges(chart, Paths);
  return time_events(run, chart);
}

struct Counting : ss::State<Agent> {
  void enter() override { owner().count_enter(); }
};

double classes(Run& run) {
  Chart chart("Enemy");
  for (const std::string_view name : crowd::state_names) chart.state<Counting>(name);
  add_edges(chart, crowd::state_names);
  return time_events(run, chart);
}

// The active state gets the event, and asks for the next by name.
double names(Run& run) {
  Chart chart = counting_states(crowd::state_names);
  for_each_edge(chart, crowd::state_names, [](auto& state, auto event, auto to) {
    state.on(event).then([to](ss::Context& context) { context.go(to); });
  });
  return time_events(run, chart);
}

double paths(Run& run) {
  auto machines = run.machines(counting_states(nested_paths));
  return run.time_counting(
      machines, [&](Cue cue, crowd::State to) { machines[cue.machine()].force(nested_paths[to]); });
}

class Contender : public ss::Bidder {
 public:
  Contender(crowd::State self, const crowd::State& wanted)
      : Bidder(std::string(crowd::state_names[self])), self_(self), wanted_(&wanted) {}
  double bid(std::string_view /*trigger*/, const ss::Payload& /*data*/) override {
    return *wanted_ == self_ ? 1 : -1;
  }

 private:
  crowd::State self_;
  const crowd::State* wanted_;
};

// Seven states bid for each trigger.
double bids(Run& run) {
  const ss::CoordinatorChart chart(
      "Enemy", {.start_up = "Idle", .triggers = {crowd::event_names.begin(), crowd::event_names.end()}});
  crowd::State wanted = crowd::idle;
  std::deque<Contender> states;
  std::deque<ss::Coordinator> machines;
  while (machines.size() < run.agents.size()) {
    auto& machine = machines.emplace_back(run.scope, chart, machine_name(machines.size()));
    for (std::size_t state = 0; state < crowd::state_names.size(); ++state) {
      machine.add(states.emplace_back(static_cast<crowd::State>(state), wanted));
    }
  }
  return run.time(
      [&](Cue cue, crowd::State to) {
        wanted = to;
        machines[cue.machine()].send(crowd::event_names[cue.event()]);
      },
      [&](std::size_t machine) { return machines[machine].state(); });
}

// Each transition takes a whole update.
double enum_functions(Run& run) {
  auto machines = run.machines(
      ss::enum_chart<Agent, crowd::State>("Enemy", "Idle, Patrol, Alert, Chase, Attack, Flee, Stunned, Dead",
                                          {.choose = [](Agent& agent, crowd::State) { return agent.wanted; },
                                           .enter = [](Agent& agent, auto, auto) { agent.count_enter(); }}));
  return run.time_counting(machines, [&](Cue cue, crowd::State to) {
    run.agents[cue.machine()].wanted = to;
    machines[cue.machine()].update(16ms);
  });
}

// Two guards refuse and the third allows. All four values are read, and one has changed.
double guards_and_values(Run& run) {
  Chart chart = counting_states(crowd::state_names);
  for_each_edge(chart, crowd::state_names, [](auto& state, auto event, auto to) {
    state.on(event, "Dead").when("dying", [](Agent& agent) { return agent.health <= 0; });
    state.on(event, "Stunned").when("halted", [](Agent& agent) { return agent.speed == 0; });
    state.on(event, to).when("armed", [](Agent& agent) { return agent.armed; });
  });
  auto machines = run.machines(chart);
  for (Machine& machine : machines) {
    Agent& agent = machine.owner();
    machine.expose(ss::Exposed("enters", &agent.enters));
    machine.expose(ss::Exposed("health", &agent.health));
    machine.expose(ss::Exposed("speed", &agent.speed));
    machine.expose(ss::Exposed("armed", &agent.armed));
  }
  return run.time_counting(machines, sender(chart, machines));
}

// What most machines do in most frames: an update hook runs and a timer counts, but no state changes.
double quiet_updates(Run& run) {
  Chart chart("Enemy");
  chart.state("Waiting").after(1000h, "Done").on_update(&Agent::count_enter);
  chart.state("Done");
  auto machines = run.machines(chart);
  const std::size_t frames = std::max<std::size_t>(run.work.script.cues.size() / machines.size(), 1);
  const double started = thread_cpu_ns();
  for (std::size_t frame = 0; frame < frames; ++frame) {
    run.scope.frame(16ms);
    for (Machine& machine : machines) machine.update(16ms);
  }
  const double spent = thread_cpu_ns() - started;
  if (run.agents.back().enters != frames) throw std::runtime_error("an update hook was skipped");
  return spent / static_cast<double>(frames * machines.size());
}

double probe(Run& run) {
  const ss::ProbeChart chart(run.scope, "Enemy",
                             {.states = {crowd::state_names.begin(), crowd::state_names.end()}});
  TableGame game({.machines = static_cast<std::uint32_t>(run.agents.size())});
  std::vector<ss::Probe> probes;
  for (const crowd::State state : game.states)
    probes.emplace_back(chart, machine_name(probes.size())).report(state);
  return run.time([&](Cue cue, crowd::State) { probes[cue.machine()].report(game.send(cue)); },
                  [&](std::size_t machine) { return crowd::state_names[game.states[machine]]; });
}

struct Contest {
  const char* name;
  double (*play)(Run&);
};

constexpr std::array<Contest, 11> contests{{
    {"table", bare_table},
    {"table with an enter callback", table<crowd::state_names>},
    {"a class for each state", classes},
    {"requests by name", names},
    {"nested states by path", paths},
    {"coordinator with bids", bids},
    {"enum and four functions", enum_functions},
    {"nested chart", table<nested_paths>},
    {"three guards and four values", guards_and_values},
    {"an update with no change", quiet_updates},
    {"probe", probe},
}};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const std::uint64_t events = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 2'000'000;
  if (events == 0 || events > 1'000'000'000) throw std::runtime_error("EVENTS must be from 1 to 1000000000");
  crowd::Settings settings{.transitions = events};
  if (argc > 3) settings.machines = std::max(std::stoul(argv[3]), 1UL);
  const bench::Workload work(settings);
  for (const bench::Contest& contest : bench::contests) {
    if (argc > 2 && std::string_view(contest.name).find(argv[2]) == std::string_view::npos) continue;
    bench::print_median(contest.name, [&] {
      bench::Run run(work);
      return contest.play(run);
    });
  }
  bench::print_median("Boost.MSM", [&] { return bench::play_msm(work); });
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_dispatch: %s\n", error.what());
  return 1;
}
