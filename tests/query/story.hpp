// A random run of a game, for tests that hold each query against a plain replay. It has gaps, tiny blocks,
// machines that end, slots and names that are used again, parallel regions and states added on the way.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "tests/query/world.hpp"

namespace statescope::test {

struct Times {
  Micros start{};
  Micros end{};

  [[nodiscard]] bool holds(Micros time) const { return start <= time && time <= end; }
  [[nodiscard]] bool meets(const store::Gap& gap) const {
    return gap.start_time <= end && gap.end_time >= start;
  }
  // A request's `range` field.
  [[nodiscard]] std::string text() const {
    return " range { start: " + seconds(start) + " end: " + seconds(end) + " } ";
  }
};

// The parameter is the seed, and --gtest_random_seed=N gives other stories.
class Story : public testing::TestWithParam<int> {
 protected:
  Story();

  // Runs `check` on the growing recording, halfway and at the end, and then on the closed file: with no
  // cache, and twice with one.
  void play(const std::function<void(const store::View&)>& check);

  std::uint64_t below(std::uint64_t count) { return random_() % count; }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  // On or beside a record's time.
  Micros some_time();
  Times some_times();
  // The id of a machine that the recording knows.
  std::uint64_t some_machine();

  [[nodiscard]] const store::Gap* gap_at(Micros time) const;
  // The position after the records up to a time; in a gap, its first.
  [[nodiscard]] Position position_after(Micros time) const;
  [[nodiscard]] Cast cast_before(Position position) const;
  [[nodiscard]] std::string path(ChartId chart, StateId state) const;

 private:
  std::mt19937_64 random_;

 protected:
  World world;

 private:
  void act();
  void begin_machine();
  void move(std::uint64_t id, Kind kind, const Extra& extra);
  void run_batches(int count);

  ChartId flat_{};
  ChartId body_{};
  std::vector<std::string> flat_states_{"Idle", "Move/Walk", "Move/Run"};
  int spam_ = 0;
};

}  // namespace statescope::test
