// The crowd workload: its chart, and a seeded script of events. The benchmark's peers play it too.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace crowd {

enum State : std::uint8_t { idle, patrol, alert, chase, attack, flee, stunned, dead };
enum Event : std::uint8_t { wander, rest, hear, see, lose, reach, hurt, stun, kill, recover };

inline constexpr std::array<std::string_view, 8> state_names{"Idle",   "Patrol", "Alert",   "Chase",
                                                             "Attack", "Flee",   "Stunned", "Dead"};
inline constexpr std::array<std::string_view, 10> event_names{"Wander", "Rest", "Hear", "See",  "Lose",
                                                              "Reach",  "Hurt", "Stun", "Kill", "Recover"};

struct Edge {
  Event event;
  State to;
};

// Three from each state.
inline constexpr std::array<std::array<Edge, 3>, 8> edges{{
    {{{wander, patrol}, {hear, alert}, {see, chase}}},
    {{{rest, idle}, {hear, alert}, {see, chase}}},
    {{{lose, patrol}, {see, chase}, {hurt, flee}}},
    {{{lose, idle}, {reach, attack}, {stun, stunned}}},
    {{{lose, chase}, {hurt, flee}, {kill, dead}}},
    {{{rest, idle}, {stun, stunned}, {kill, dead}}},
    {{{recover, alert}, {hurt, flee}, {kill, dead}}},
    {{{recover, idle}, {wander, patrol}, {see, attack}}},
}};

enum class Fault : std::uint8_t { none, stuck, flapping };

struct Settings {
  std::uint32_t machines = 10'000;
  std::uint64_t transitions = 10'000'000;
  // Transitions a second, at 60 Hz. 0 is flat out.
  std::uint64_t rate = 0;
  bool sweep = false;
  std::uint64_t seed = 1;
  // Planted in one machine of at least two, a fiftieth of the way into the run.
  Fault fault = Fault::none;

  [[nodiscard]] std::uint32_t victim() const { return (seed * 2'654'435'761U >> 8U) % machines; }

  // How many transitions the first `frames` frames hold.
  [[nodiscard]] std::uint64_t after_frames(std::uint64_t frames) const {
    return std::min(transitions, rate != 0 ? frames * rate / 60 : frames * std::max(machines / 20, 1U));
  }
};

// One event for one machine.
class Cue {
 public:
  Cue(std::uint32_t machine, Event event) : packed_(machine << 4U | event) {}
  [[nodiscard]] std::uint32_t machine() const { return packed_ >> 4U; }
  [[nodiscard]] Event event() const { return static_cast<Event>(packed_ & 15U); }

 private:
  std::uint32_t packed_;
};

struct Script {
  std::vector<Cue> cues;
  // Where each machine stands after them.
  std::vector<State> last;
};

// Every machine starts in Idle, and every cue fires one of its current state's transitions.
inline Script write_script(const Settings& settings) {
  Script script{.cues = {}, .last = std::vector<State>(settings.machines, idle)};
  script.cues.reserve(settings.transitions);
  // Scaled by hand, since the standard's distributions differ between libraries.
  std::mt19937_64 random(settings.seed);
  const std::uint32_t victim = settings.victim();
  const std::uint64_t fault_from =
      settings.fault == Fault::none ? settings.transitions : settings.transitions / 50;
  std::uint64_t frames = 0;
  for (std::uint64_t i = 0; i < settings.transitions; ++i) {
    const std::uint64_t bits = random();
    auto machine = static_cast<std::uint32_t>(settings.sweep ? i % settings.machines
                                                             : (bits >> 32U) * settings.machines >> 32U);
    std::size_t choice = (bits & 0xFFFFFFFFU) * 3 >> 32U;
    if (i >= fault_from) {
      const bool flaps = settings.fault == Fault::flapping;
      // A stuck victim stops once it is out of Idle; a flapping one moves only as each frame starts.
      if (machine == victim && (flaps || script.last[victim] != idle)) {
        machine = (victim + 1 + bits % (settings.machines - 1)) % settings.machines;
      }
      if (flaps && settings.after_frames(frames) <= i) {
        while (settings.after_frames(frames) <= i) ++frames;
        machine = victim;
        // First edges lead from every state to Idle or Patrol, and then between those two.
        choice = 0;
      }
    }
    const Edge edge = edges[script.last[machine]][choice];
    script.cues.emplace_back(machine, edge.event);
    script.last[machine] = edge.to;
  }
  return script;
}

}  // namespace crowd
