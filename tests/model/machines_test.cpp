#include "model/machines.hpp"

#include <gmock/gmock.h>

#include "model/detail.hpp"
#include "model/snapshot.hpp"

namespace statescope::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr StateId none{};
constexpr StateId a{1};
constexpr StateId b{2};
constexpr StateId c{3};

class MachinesTest : public testing::Test {
 protected:
  MachinesTest() {
    for (const char* name : {"A", "B", "C"}) catalog.add_state(chart, {.name = name});
  }

  void add(Slot slot, Step step, std::int64_t time, const Detail& detail = {}) {
    if (raw(step.chart) == 0) step.chart = chart;
    records.slots.push_back(slot);
    records.steps.push_back(raw(catalog.add_step(step)));
    std::string bytes;
    encode_detail(detail, bytes);
    if (!bytes.empty()) records.add_detail(bytes);
    records.stamp({.time = Micros(time)});
  }
  void begin(Slot slot, std::uint64_t id, std::string_view name = "m") {
    add(slot, {.kind = Kind::began, .to = a}, 1, {.machine = MachineId{id}, .name = name});
  }
  void apply() {
    machines.check(catalog, records);
    machines.apply(catalog, records, 0, records.size());
    records.clear(records.end());
  }
  void expect_refused(const std::string& why) {
    EXPECT_THAT([&] { machines.check(catalog, records); }, ThrowsMessage<Malformed>(HasSubstr(why)));
    records.clear(records.first);
  }

  Catalog catalog;
  ChartId chart = catalog.add_chart("Chart");
  Records records;
  Machines machines;
};

TEST_F(MachinesTest, LeavesComeAndGoAndKeepTheirOwnEntryTimes) {
  begin(1, 7);
  add(1, {.from = none, .to = b}, 2);
  add(1, {.from = b, .to = c}, 3);
  apply();
  EXPECT_THAT(machines.leaves(1), ElementsAre(Leaf{a, Micros(1)}, Leaf{c, Micros(3)}));
  add(1, {.from = a, .to = none}, 4);
  apply();
  EXPECT_THAT(machines.leaves(1), ElementsAre(Leaf{c, Micros(3)}));
  EXPECT_EQ(machines.transitions, 3);
  EXPECT_EQ(machines.position, 4);
}

TEST_F(MachinesTest, ASlotIsUsedAgainWithinOneBatch) {
  begin(1, 7, "old");
  add(1, {.kind = Kind::ended}, 1);
  begin(1, 8, "new");
  apply();
  EXPECT_EQ(machines.facts(1).name, "new");
  EXPECT_EQ(machines.live_count(), 1);
}

TEST_F(MachinesTest, ACopyIsUntouchedByLaterRecords) {
  begin(1, 7);
  apply();
  const Machines copy = machines;
  add(1, {.kind = Kind::paused}, 2);
  apply();
  EXPECT_TRUE(machines.facts(1).paused);
  EXPECT_FALSE(copy.facts(1).paused);
}

TEST_F(MachinesTest, CheckRefusesWhatCannotFollow) {
  begin(1, 7);
  apply();
  add(2, {.from = a, .to = b}, 1);
  expect_refused("holds no machine");
  add(1, {.kind = Kind::ended}, 1);
  add(1, {.from = a, .to = b}, 1);
  expect_refused("holds no machine");
  begin(1, 8);
  expect_refused("in use");
  begin(2, 0);
  expect_refused("no valid id");
  begin(max_slots, 9);
  expect_refused("limit");
  add(0, {.from = a, .to = b}, 1);
  expect_refused("slot 0");
  add(1, {.from = a, .to = b}, 0);
  expect_refused("back in time");
  add(1, {.chart = catalog.add_chart("Other"), .kind = Kind::ended}, 1);
  expect_refused("another chart");
  add(1, {.from = a, .to = b}, 1, {.value = "\x08\x01"});
  expect_refused("wrong type");
  add(1, {.from = a, .to = b}, 1);
  records.steps[0] = 999;
  expect_refused("not defined");
}

TEST_F(MachinesTest, ASnapshotWithTooLongAValueIsRefused) {
  const Reading wrong{catalog.add_value({.chart = chart}), "\x22\xD0\x0F" + std::string(2000, 'x')};
  machines.put(1, {.chart = chart}, {.id = MachineId{1}, .values = {wrong}});
  EXPECT_THROW(SnapshotReader().take(catalog, encode_snapshot(machines).at(0)), Malformed);
}

TEST_F(MachinesTest, ASnapshotWithAValueThatCannotBeReadIsRefused) {
  // Its number comes as a varint.
  const Reading wrong{catalog.add_value({.chart = chart}), "\x08\x01"};
  machines.put(1, {.chart = chart}, {.id = MachineId{1}, .values = {wrong}});
  EXPECT_THROW(SnapshotReader().take(catalog, encode_snapshot(machines).at(0)), Malformed);
}

TEST_F(MachinesTest, ALongSnapshotComesInPartsAndGivesTheSameStates) {
  const std::string long_name(900, 'x');
  for (Slot slot = 1; slot <= 1000; ++slot) begin(slot, slot, long_name);
  add(5, {.from = none, .to = c}, 2);
  add(6, {.kind = Kind::ended}, 2);
  add(7, {.kind = Kind::value, .value = catalog.add_value({.chart = chart})}, 2, {.value = "\x18\x01"});
  apply();

  const std::vector<std::string> parts = encode_snapshot(machines);
  ASSERT_GT(parts.size(), 2);
  SnapshotReader reader;
  EXPECT_THROW(reader.take(catalog, parts[1]), Malformed);
  for (const std::string& part : parts) {
    EXPECT_LT(part.size(), max_message_bytes);
    EXPECT_EQ(reader.take(catalog, part), &part == &parts.back());
  }
  const Machines& read = reader.machines();
  EXPECT_EQ(read.position, machines.position);
  EXPECT_EQ(read.live_count(), 999);
  for (Slot slot = 0; slot <= 1000; ++slot) {
    EXPECT_EQ(read.facts(slot), machines.facts(slot));
    EXPECT_EQ(read.leaves(slot), machines.leaves(slot));
  }
}

TEST_F(MachinesTest, TheCatalogRefusesUnknownIdsAndEndlessNesting) {
  EXPECT_THROW(catalog.add_step({.chart = chart, .to = StateId{4}}), Malformed);
  EXPECT_THROW(catalog.add_state(ChartId{2}, {}), Malformed);
  StateId parent = a;
  for (std::uint32_t depth = 2; depth <= max_depth; ++depth)
    parent = catalog.add_state(chart, {.parent = parent});
  EXPECT_THROW(catalog.add_state(chart, {.parent = parent}), Malformed);
}

}  // namespace
}  // namespace statescope::model
