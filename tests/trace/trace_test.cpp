#include "trace/trace.hpp"

#include <gtest/gtest.h>

#include <mutex>
#include <random>
#include <thread>

#include "model/detail.hpp"
#include "model/limits.hpp"
#include "model/snapshot.hpp"

namespace statescope::trace {
namespace {

using namespace std::chrono_literals;

// Machines that go round a ring of states, so that a record that is lost, repeated or out of order shows.
class Ring {
 public:
  static constexpr std::uint32_t states = 61;

  Ring(const Trace::Options& options, std::uint32_t count) : trace(options), machines_(count + 1) {
    Definitions& definitions = trace.definitions();
    const ChartId chart = definitions.add_chart("Ring");
    for (std::uint32_t i = 0; i < states; ++i) definitions.add_state(chart, {.name = std::to_string(i)});
    for (std::uint32_t i = 1; i <= states; ++i) {
      definitions.intern({.chart = chart, .from = StateId{i}, .to = StateId{i % states + 1}});
    }
    const StepId began = definitions.intern({.chart = chart, .kind = Kind::began, .to = StateId{1}});
    catalog_ = definitions.read([](const model::Catalog& catalog) { return catalog; });
    for (model::Slot slot = 1; slot <= count; ++slot) {
      std::string detail;
      model::encode_detail({.machine = MachineId{slot}}, detail);
      const Entry entry{detail::record_word(slot, began), detail};
      trace.lanes().append(machines_[slot].ticket, {&entry, 1}, true);
    }
    trace.lanes().tick(1ms, {});
  }

  // Any thread may step any machine, one thread at a time.
  void step(model::Slot slot) {
    Machine& machine = machines_[slot];
    const std::lock_guard lock(machine.mutex);
    const Word word = detail::record_word(slot, StepId{machine.steps++ % states + 1});
    ASSERT_TRUE(detail::try_append(trace.lanes(), machine.ticket, word));
  }

  // Takes and acknowledges all that there is, as a server would.
  void drain() {
    const model::Position end = trace.collect().end;
    while (seen.position < end) {
      const Shipment shipment = trace.from(seen.position);
      model::SnapshotReader snapshot;
      for (const std::string& part : shipment.snapshot) {
        if (!snapshot.take(catalog_, part)) continue;
        dropped += snapshot.machines().position - seen.position;
        seen = snapshot.machines();
      }
      for (const auto& batch : shipment.batches) take(batch);
      trace.acknowledge(seen.position);
    }
  }

  void expect_every_state_right() {
    for (model::Slot slot = 1; slot < machines_.size(); ++slot) {
      ASSERT_EQ(raw(seen.cells()[slot].leaf), machines_[slot].steps % states + 1);
    }
    EXPECT_EQ(out_of_order_, 0);
  }

  Trace trace;
  model::Machines seen;
  model::Records last;
  std::uint64_t dropped = 0;

 private:
  struct Machine {
    std::mutex mutex;
    std::uint64_t ticket = 0;
    std::uint32_t steps = 0;
  };

  void take(const std::string& batch) {
    EXPECT_LT(batch.size(), model::max_message_bytes - 32);
    model::decode_batch(batch, last);
    ASSERT_EQ(last.first, seen.position);
    seen.check(catalog_, last);
    seen.apply(catalog_, last, 0, last.size(), [&](std::uint32_t index, Micros) {
      const model::Move& move = catalog_.moves()[last.steps[index]];
      if (move.simple && seen.cells()[last.slots[index]].leaf != move.from) ++out_of_order_;
    });
  }

  std::vector<Machine> machines_;
  model::Catalog catalog_;
  std::uint64_t out_of_order_ = 0;
};

constexpr std::size_t roomy = std::size_t{64} << 20U;

class TraceWithClock : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(, TraceWithClock, testing::Bool());

TEST_P(TraceWithClock, MachinesThatChangeThreadsKeepTheirOrder) {
  Ring ring({.buffer_bytes = roomy, .clock_each_record = GetParam()}, 5);
  std::atomic<int> running = 4;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int seed = 0; seed < 4; ++seed) {
    threads.emplace_back([&, seed] {
      std::minstd_rand random(seed + 1);
      for (int i = 0; i < 100'000; ++i) {
        ring.step(random() % 5 + 1);
        if (seed == 0 && i % 500 == 0) ring.trace.lanes().tick(1ms, {});
      }
      --running;
    });
  }
  while (running > 0) ring.drain();
  ring.drain();
  EXPECT_EQ(ring.seen.transitions, 400'000);
  EXPECT_EQ(ring.dropped, 0);
  ring.expect_every_state_right();
}

TEST(Trace, WithNobodyCollectingTheOldestAreDroppedAndCounted) {
  Ring ring({.buffer_bytes = 100'000}, 100);
  for (int i = 0; i < 1'200'000; ++i) ring.step(i % 100 + 1);
  ring.drain();
  EXPECT_GT(ring.dropped, 1'000'000);
  EXPECT_EQ(ring.seen.position, 1'200'100);
  EXPECT_EQ(ring.seen.transitions, 1'200'000);
  ring.expect_every_state_right();
}

TEST(Trace, AWriterThatMayWaitLosesNothing) {
  Ring ring({.buffer_bytes = 100'000, .wait_when_full = 5min}, 100);
  std::atomic<bool> done = false;
  const std::jthread writer([&] {
    for (int i = 0; i < 1'200'000; ++i) ring.step(i % 100 + 1);
    done = true;
  });
  while (!done || ring.seen.transitions < 1'200'000) ring.drain();
  EXPECT_EQ(ring.dropped, 0);
  ring.expect_every_state_right();
}

TEST(Trace, AWriterStopsWaitingForAServerThatTakesNothing) {
  Ring ring({.buffer_bytes = 100'000, .wait_when_full = 10ms}, 100);
  for (int i = 0; i < 1'600'000; ++i) ring.step(i % 100 + 1);
  ring.drain();
  EXPECT_GT(ring.dropped, 0);
  ring.expect_every_state_right();
}

TEST(Trace, ThreadsThatExitLeaveNoLaneBehind) {
  Ring ring({.buffer_bytes = roomy}, 1);
  for (int i = 0; i < 100; ++i) std::thread([&] { ring.step(1); }).join();
  ring.drain();
  std::vector<ThreadLane*> lanes;
  ring.trace.lanes().list(lanes);
  EXPECT_EQ(lanes.size(), 1);
  EXPECT_EQ(ring.seen.transitions, 100);
  ring.expect_every_state_right();
}

TEST(Trace, OneThreadWritesToTwoTracesInTurn) {
  Ring first({.buffer_bytes = roomy}, 1);
  Ring second({.buffer_bytes = roomy}, 1);
  for (int i = 0; i < 30; ++i) (i % 3 == 0 ? first : second).step(1);
  first.drain();
  second.drain();
  EXPECT_EQ(first.seen.transitions, 10);
  EXPECT_EQ(second.seen.transitions, 20);
}

TEST(Trace, EachRecordCanHaveItsOwnWallTime) {
  Ring ring({.buffer_bytes = roomy, .clock_each_record = true}, 1);
  ring.drain();
  ring.step(1);
  std::this_thread::sleep_for(50ms);
  ring.step(1);
  ring.drain();
  ASSERT_EQ(ring.last.size(), 2);
  EXPECT_EQ(ring.last.stamp_of(0).time, ring.last.stamp_of(1).time);
  EXPECT_GT(ring.last.wall_of(1), ring.last.wall_of(0));
}

}  // namespace
}  // namespace statescope::trace
