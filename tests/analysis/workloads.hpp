// Whole runs, healthy or with one planted fault, for measuring what findings catch and what they make up.
#pragma once

#include <array>
#include <string_view>

#include "examples/crowd/workload.hpp"
#include "tests/analysis/game.hpp"

namespace statescope::test {

// The script of the crowd example.
void play_crowd(Game& game, const crowd::Settings& settings);

// How machines wait between their moves through the crowd's chart. The median wait is about a second.
enum class Waits : std::uint8_t {
  exponential,
  log_normal,
  power_law,
  idle_majority,
  taking_turns,
  short_lives,
  // No threshold was chosen on these.
  slow_few,
  phases,
  culled,
  rare_long_wait
};
inline constexpr std::size_t tuned_waits = 6;
inline constexpr std::array<std::string_view, 10> waits_names{
    "exponential waits", "log-normal waits",    "power-law waits", "idle majority",       "active by turns",
    "short lives",       "a few slow machines", "combat and calm", "frozen out of range", "a rare long wait"};

struct Workload {
  Waits waits = Waits::exponential;
  std::uint32_t machines = 200;
  std::uint32_t seconds = 300;
  std::uint64_t seed = 1;
  // In enemy/0, from a tenth of the way in.
  crowd::Fault fault = crowd::Fault::none;
};

// Every machine ends with the run, as in a game that shuts down.
void play(Game& game, const Workload& workload);

}  // namespace statescope::test
