#include "server/store/view.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <thread>

#include "server/store/recording.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

using ingest::Builder;
using model::Position;
using store::View;

constexpr store::Sizes tiny{.block_records = 16, .keyframe_records = 50, .keyframe_records_a_machine = 1};

// Plays a seeded game, and keeps beside it the plain truth that views are held against.
class Game {
 public:
  struct Life {
    std::string name;
    std::uint16_t slot = 0;
    Position first = 0;
    Position end = store::never;
  };

  explicit Game(unsigned seed) : random_(seed) {}

  pb::GameMessage next_batch() {
    const Position first = times.size();
    time_ += random_() % 3;
    std::vector<Line> lines(random_() % 9);
    for (Line& line : lines) {
      line = next_line();
      times.push_back(time_);
      states.push_back(describe());
    }
    return batch(first, time_, lines);
  }

  // By position: the states before each record, and its time.
  std::vector<std::string> states{""};
  std::vector<std::uint64_t> times;
  std::map<std::uint64_t, Life> lives;

 private:
  struct Machine {
    std::uint64_t id = 0;
    unsigned state = 0;
  };

  Line next_line() {
    // Slots on two pages of facts.
    const auto slot = static_cast<std::uint16_t>(252 + random_() % 8);
    const auto found = live_.find(slot);
    if (found == live_.end()) {
      const std::uint64_t id = lives.size() + 1;
      lives[id] = {"m" + std::to_string(id), slot, times.size()};
      live_[slot] = {id};
      return begin(slot, id, lives[id].name);
    }
    if (random_() % 12 == 0) {
      lives[found->second.id].end = times.size() + 1;
      live_.erase(found);
      return {slot, Does::end};
    }
    const unsigned from = std::exchange(found->second.state, (found->second.state + 1) % 3);
    return {slot, static_cast<Does>(raw(Does::green_orange) + from)};
  }

  std::string describe() {
    std::string text;
    for (const auto& [slot, machine] : live_) {
      text += (text.empty() ? "" : ", ") + lives[machine.id].name +
              std::array{" Green", " Orange", " Red"}[machine.state];
    }
    return text;
  }

  std::mt19937 random_;
  std::uint64_t time_ = 1;
  std::map<std::uint16_t, Machine> live_;
};

// The view may be of an earlier moment than the game's.
void expect_truth(const View& view, const Game& game) {
  model::Machines walked;
  for (Position position = 0; position <= view.end(); ++position) {
    ASSERT_EQ(states_at(view, position), game.states[position]) << "at " << position;
    view.advance(walked, position);
    ASSERT_EQ(walked.position, position);
    const model::Machines sought = view.states_before(position);
    ASSERT_EQ(walked.live_count(), sought.live_count());
    for (model::Slot slot = 1; slot < sought.slot_count(); ++slot) {
      if (!sought.live(slot)) continue;
      ASSERT_EQ(walked.leaves(slot), sought.leaves(slot));
      ASSERT_EQ(walked.facts(slot), sought.facts(slot));
    }
  }
  const auto times = std::span(game.times).first(view.end());
  for (std::uint64_t time = 0; time <= times.back() + 1; ++time) {
    const Position expected = std::ranges::upper_bound(times, time) - times.begin();
    ASSERT_EQ(view.after_time(Micros(time)).position, expected);
    ASSERT_EQ(view.after_frame(time).position, expected);
  }
  std::uint64_t next_id =
      std::ranges::count_if(game.lives, [&](const auto& row) { return row.second.first < view.end(); });
  view.each_life([&](const store::Life& life) {
    EXPECT_EQ(raw(life.id), next_id--);
    const Game::Life& truth = game.lives.at(raw(life.id));
    EXPECT_EQ(std::tie(life.name, life.first), std::tie(truth.name, truth.first));
    EXPECT_EQ(life.end, truth.end <= view.end() ? truth.end : store::never);
    EXPECT_EQ(view.life(life.id).value().end, life.end);
    return true;
  });
  EXPECT_EQ(next_id, 0);
  std::uint64_t counted = 0;
  for (std::size_t block = 0; block < view.block_count(); ++block) {
    for (const store::StepCount& count : view.step_counts(block)) counted += count.count;
  }
  EXPECT_EQ(counted, view.end());
}

class ViewTest : public testing::Test {
 protected:
  ViewTest() { builder->take(catalog()); }

  void play(Game& game, int batches) {
    for (int i = 0; i < batches; ++i) builder->take(game.next_batch());
  }

  TempFolder folder;
#ifdef _WIN32
  std::filesystem::path path = folder / "100% a#.statescope";
#else
  std::filesystem::path path = folder / "100% a?b#.statescope";
#endif
  std::optional<Builder> builder{std::in_place, path, hello().hello(), tiny};
};

TEST_F(ViewTest, AgreesWithAPlainModelLiveAfterAKillAndClosed) {
  Game game(1);
  play(game, 61);
  const View early = builder->view();
  builder->commit();
  play(game, 60);
  expect_truth(builder->view(), game);
  expect_truth(early, game);

  builder->commit();
  builder.reset();
  expect_truth(store::open_file(path), game);
  builder.emplace(store::Recording::open(path, store::Access::write), tiny);
  play(game, 30);
  builder->close();
  const View closed = store::open_file(path);
  EXPECT_EQ(closed.end(), game.times.size());
  EXPECT_GT(closed.block_count(), 20);
  expect_truth(closed, game);
}

TEST_F(ViewTest, ReadsWhileAnotherThreadWrites) {
  Game game(2);
  std::vector<pb::GameMessage> batches(400);
  for (pb::GameMessage& message : batches) message = game.next_batch();
  const auto recording = builder->writer().recording();
  const std::jthread writer([&] {
    for (const pb::GameMessage& message : batches) builder->take(message);
    builder->close();
  });
  for (bool ended = false; !ended;) {
    const View view = recording->view();
    ASSERT_EQ(states_at(view, view.end()), game.states[view.end()]);
    ASSERT_EQ(states_at(view, view.end() / 2), game.states[view.end() / 2]);
    ended = view.info().has_ended();
  }
}

TEST_F(ViewTest, AGapHasItsExactCountAndRightStatesAfterIt) {
  builder->take(batch(0, 10, {begin(1, 1, "north"), begin(2, 2, "south")}));
  builder->take(parse<pb::GameMessage>(R"({"snapshot": {"position": 102, "time": 50, "frame": 50,
    "transitions": 97, "total": 2, "machines": [
      {"slot": 1, "id": 1, "chart": 1, "name": "north", "began": 10, "leaves": [{"state": 3, "since": 40}],
       "values": [{"id": 1, "value": {"number": 2}}], "paused": true},
      {"slot": 2, "id": 3, "chart": 1, "name": "east", "began": 30, "leaves": [{"state": 2, "since": 45}]}]}})"));
  builder->take(batch(102, 60, {{2, Does::orange_red}}));
  builder->close();

  const View view = store::open_file(path);
  EXPECT_EQ(view.info().dropped(), 100);
  EXPECT_EQ(view.info().dropped_transitions(), 97);
  EXPECT_EQ(view.info().transitions(), 1);
  EXPECT_THAT(view.gaps(), testing::ElementsAre(testing::FieldsAre(2, 102, Micros(10), Micros(50), false)));
  EXPECT_FALSE(view.after_time(Micros(9)).gap);
  EXPECT_TRUE(view.after_time(Micros(30)).gap);
  EXPECT_EQ(view.after_time(Micros(50)).position, 102);
  EXPECT_EQ(view.states_before(70).position, 2);
  EXPECT_EQ(states_at(view, 102), "north Red, east Orange");
  const model::Machines after = view.states_before(103);
  EXPECT_EQ(after.leaves(1).at(0).since, Micros(40));
  EXPECT_TRUE(after.facts(1).paused);
  EXPECT_EQ(after.facts(1).values.size(), 1);
  EXPECT_EQ(view.life(MachineId{2}).value().end, 2);
  EXPECT_EQ(view.life(MachineId{3}).value().first, 102);
  EXPECT_EQ(view.life(MachineId{3}).value().began, Micros(30));
}

TEST_F(ViewTest, TimeThatPassesWithNoRecordIsNotStoredAsStamps) {
  builder->take(batch(0, 10, {begin(1, 1, "north")}));
  builder->commit();
  for (std::uint64_t time = 11; time <= 1000; ++time) builder->take(batch(1, time, {}));
  EXPECT_FALSE(builder->writer().dirty());
  builder->close();
  const View view = store::open_file(path);
  EXPECT_EQ(view.time(), Micros(1000));
  EXPECT_EQ(view.records(0)->stamps.size(), 1);
}

TEST_F(ViewTest, NotesAreInTheFileInTheOrderOfTheirTimes) {
  builder->add_note({Micros(9), "late", "cli"});
  const View before = builder->view();
  builder->add_note({Micros(2), "early '; --", "api"});
  builder->close();
  EXPECT_EQ(before.notes().size(), 1);
  EXPECT_THAT(store::open_file(path).notes(),
              testing::ElementsAre(testing::FieldsAre(Micros(2), "early '; --", "api"),
                                   testing::FieldsAre(Micros(9), "late", "cli")));
}

}  // namespace
}  // namespace statescope::test
