#include "trace/trace.hpp"

#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "tests/trace/ring.hpp"

namespace statescope::trace {
namespace {

using namespace std::chrono_literals;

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
