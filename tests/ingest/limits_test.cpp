// What a game may not do to the server's memory, or to its own recording.
#include <gmock/gmock.h>

#include "model/catalog_wire.hpp"
#include "server/ingest/keeper.hpp"
#include "server/store/recording.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

class LimitsTest : public testing::Test {
 protected:
  LimitsTest() { builder->take(catalog()); }

  std::string offer(const pb::GameMessage& message) {
    try {
      builder->take(message);
      return "taken";
    } catch (const model::Malformed& wrong) {
      return wrong.what();
    }
  }

  static pb::GameMessage snapshot(const std::string& machines, int total) {
    return parse<pb::GameMessage>(R"({"snapshot": {"position": 9, "time": 9, "total": )" +
                                  std::to_string(total) + R"(, "machines": [)" + machines + "]}}");
  }

  TempFolder folder;
  std::optional<ingest::Builder> builder{std::in_place, folder / "run", hello().hello()};
};

TEST_F(LimitsTest, AMachineIdIsUsedOnceEvenAcrossARestart) {
  const auto used = testing::HasSubstr("was used before");
  builder->take(batch(0, 1, {begin(1, 3, "north"), begin(2, 1, "south"), {2, Does::end}}));
  EXPECT_THAT(offer(batch(3, 2, {begin(2, 3, "live")})), used);
  EXPECT_THAT(offer(batch(3, 2, {begin(2, 2, "twice"), begin(3, 2, "twice")})), used);
  builder->close();
  builder.reset();
  builder.emplace(store::Recording::open(folder / "run", store::Access::write));
  EXPECT_THAT(offer(batch(3, 2, {begin(2, 1, "ended")})), used);
  EXPECT_EQ(offer(batch(3, 2, {begin(2, 2, "between")})), "taken");
  EXPECT_THAT(offer(snapshot(R"({"slot": 5, "id": 1, "chart": 1})", 1)), used);
  EXPECT_THAT(offer(snapshot(R"({"slot": 5, "id": 3, "chart": 1})", 1)), used);
  EXPECT_EQ(offer(snapshot(R"({"slot": 1, "id": 3, "chart": 1}, {"slot": 5, "id": 4, "chart": 1})", 2)),
            "taken");
}

TEST_F(LimitsTest, AFewMachinesCannotTakeAHighSlot) {
  pb::GameMessage high = batch(0, 1, {begin(1, 1, "north")});
  high.mutable_batch()->set_slots(std::string("\xFF\xFF\x3F\0", 4));
  EXPECT_THAT(offer(high), testing::HasSubstr("slot 4194303 is too high"));
  EXPECT_THAT(offer(snapshot(R"({"slot": 4194303, "id": 1, "chart": 1})", 1)),
              testing::HasSubstr("too high"));
  EXPECT_EQ(offer(snapshot(R"({"slot": 262143, "id": 1, "chart": 1})", 1)), "taken");
}

TEST(CatalogRoom, CountsThePathOfEachState) {
  pb::Catalog nested;
  nested.add_charts()->set_id(1);
  for (std::uint32_t id = 1; id <= 100; ++id) {
    pb::State& state = *nested.add_states();
    state.set_chart(1);
    state.set_id(id);
    state.set_parent(id - 1);
    state.set_name(std::string(100, 'x'));
  }
  model::Catalog catalog;
  std::size_t room = 20 * nested.ByteSizeLong();
  EXPECT_THROW(model::merge_catalog(catalog, nested.SerializeAsString(), room), model::Malformed);
  EXPECT_LT(catalog.chart(ChartId{1}).states.size(), 70);
}

TEST(Disk, CountsTheCopiesThatAreBeingWritten) {
  const TempFolder folder;
  ingest::Disk disk(folder.path(), 0, [] {});
  const std::uint64_t most = std::filesystem::space(folder.path()).available / 3 * 2;
  disk.make_copy(most, [&] {
    EXPECT_THROW(disk.make_copy(most, [] {}), Error);
    EXPECT_THROW(disk.expect_room_to_keep(most), Error);
  });
  EXPECT_THROW(disk.make_copy(most, [] { throw Cancelled(); }), Cancelled);
  EXPECT_NO_THROW(disk.expect_room_to_keep(most));
}

TEST(Retention, DeletesByAgeAndThenTheOldestUntilTheRestFit) {
  using Seconds = std::chrono::duration<double>;
  const std::vector<ingest::Library::Stored> all{{"new", 50, Seconds(1)},
                                                 {"pinned", 10, Seconds(9), true},
                                                 {"old", 10, Seconds(8)},
                                                 {"middle", 10, Seconds(5)}};
  EXPECT_THAT(ingest::expired(all, {}), testing::IsEmpty());
  EXPECT_THAT(ingest::expired(all, {.max_age = Seconds(6)}), testing::ElementsAre("old"));
  EXPECT_THAT(ingest::expired(all, {.max_bytes = 80}), testing::IsEmpty());
  EXPECT_THAT(ingest::expired(all, {.max_age = Seconds(6), .max_bytes = 70}), testing::ElementsAre("old"));
  EXPECT_THAT(ingest::expired(all, {.max_bytes = 1}), testing::ElementsAre("old", "middle"));
}

}  // namespace
}  // namespace statescope::test
