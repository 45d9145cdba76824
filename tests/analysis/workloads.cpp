#include "tests/analysis/workloads.hpp"

#include <cmath>
#include <queue>
#include <random>

namespace statescope::test {
namespace {

std::string name_of(crowd::State state) { return std::string(crowd::state_names[state]); }

// Machines of the crowd's chart.
class Cast {
 public:
  Cast(Game& game, std::uint32_t machines) : game_(game), slots_(machines), states_(machines) {
    for (std::size_t from = 0; from < crowd::edges.size(); ++from) {
      const std::string source = name_of(static_cast<crowd::State>(from));
      for (const crowd::Edge edge : crowd::edges[from]) {
        const std::string event(crowd::event_names[edge.event]);
        steps_[from][edge.event] = {game.step({.from = game.state(source),
                                               .to = game.state(name_of(edge.to)),
                                               .event = game.event(event),
                                               .edge = game.edge(source, name_of(edge.to), event),
                                               .cause = Cause::event}),
                                    edge.to};
      }
    }
    for (std::uint32_t machine = 0; machine < machines; ++machine) begin(machine);
  }

  [[nodiscard]] crowd::State state(std::uint32_t machine) const { return states_[machine]; }

  void send(std::uint32_t machine, crowd::Event event) {
    const auto [step, to] = steps_[states_[machine]][event];
    game_.add(slots_[machine], step);
    states_[machine] = to;
  }

  void replace(std::uint32_t machine) {
    game_.end(slots_[machine]);
    begin(machine);
  }

  void end() {
    for (const Slot slot : slots_) game_.end(slot);
  }

 private:
  void begin(std::uint32_t machine) {
    slots_[machine] = game_.begin("enemy/" + std::to_string(machine), "Idle");
    states_[machine] = crowd::idle;
  }

  Game& game_;
  std::vector<Slot> slots_;
  std::vector<crowd::State> states_;
  std::array<std::array<std::pair<StepId, crowd::State>, crowd::event_names.size()>, crowd::edges.size()>
      steps_{};
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed), shape_(static_cast<double>(seed % 4)) {}

  // Above 0 and below 1.
  double unit() { return (static_cast<double>(random_() >> 11U) + 0.5) / 0x1p53; }

  double wait(Waits waits, std::uint32_t machine, crowd::State state, double now) {
    if (waits == Waits::slow_few) return -std::log(unit()) * (machine % 20 == 19 ? 14.4 : 1.44);
    if (waits == Waits::phases) return -std::log(unit()) * (std::fmod(now, 60) < 30 ? 0.5 : 5);
    if (waits == Waits::culled) {
      const double mean = unit() < 0.02 ? 60 : 1.44;
      return -std::log(unit()) * mean;
    }
    if (waits == Waits::rare_long_wait)
      return state == crowd::alert && unit() < 0.002 ? 10 : 0.8 + 0.4 * unit();
    if (waits == Waits::log_normal) {
      const double radius = std::sqrt(-2 * std::log(unit()));
      return std::exp((0.5 + shape_ / 2) * radius * std::cos(6.283185307 * unit()));
    }
    if (waits == Waits::power_law) return std::pow(2 * unit(), -1 / (1.2 + 0.6 * shape_));
    const bool sleeps =
        waits == Waits::taking_turns && (state == crowd::idle || state == crowd::dead) && unit() < 0.3;
    return -std::log(unit()) * (sleeps ? 200 : 1.44);
  }

 private:
  std::mt19937_64 random_;
  // From 0 to 3: how long the tail is differs from seed to seed.
  double shape_;
};

}  // namespace

void play_crowd(Game& game, const crowd::Settings& settings) {
  Cast cast(game, settings.machines);
  const crowd::Script script = crowd::write_script(settings);
  for (std::uint64_t frame = 1, played = 0; played < script.cues.size(); ++frame) {
    game.frame();
    for (const std::uint64_t end = settings.after_frames(frame); played < end; ++played) {
      cast.send(script.cues[played].machine(), script.cues[played].event());
    }
  }
  cast.end();
}

void play(Game& game, const Workload& workload) {
  Cast cast(game, workload.machines);
  Dice dice(workload.seed);
  using Due = std::pair<double, std::uint32_t>;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due;
  for (std::uint32_t machine = 0; machine < workload.machines; ++machine) {
    if (workload.waits != Waits::idle_majority || machine % 10 == 0) due.emplace(dice.unit(), machine);
  }
  for (std::uint32_t frame = 1; frame <= workload.seconds * 60; ++frame) {
    game.frame();
    const double now = frame / 60.0;
    const crowd::Fault fault = frame >= workload.seconds * 6 ? workload.fault : crowd::Fault::none;
    if (fault == crowd::Fault::flapping) cast.send(0, crowd::edges[cast.state(0)][0].event);
    while (!due.empty() && due.top().first <= now) {
      const std::uint32_t machine = due.top().second;
      due.pop();
      const crowd::State state = cast.state(machine);
      if (machine == 0 &&
          (fault == crowd::Fault::flapping || (fault == crowd::Fault::stuck && state != crowd::idle)))
        continue;
      if (workload.waits == Waits::short_lives && state == crowd::dead) {
        cast.replace(machine);
      } else {
        cast.send(machine, crowd::edges[state][static_cast<std::size_t>(dice.unit() * 3)].event);
      }
      due.emplace(now + dice.wait(workload.waits, machine, cast.state(machine), now), machine);
    }
  }
  cast.end();
}

}  // namespace statescope::test
