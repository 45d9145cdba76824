#include "server/api/threads.hpp"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <latch>

namespace statescope::test {
namespace {

TEST(Threads, NoJobWaitsForAnotherAndNoneStartsPastTheLimit) {
  constexpr int limit = 40;
  api::Threads threads(limit);
  std::atomic<int> ran = 0;
  // The later rounds meet spare threads, and threads that are ending.
  std::array<std::latch, 3> all_there{std::latch(limit + 1), std::latch(limit + 1), std::latch(limit + 1)};
  for (std::latch& round : all_there) {
    const auto job = [&] {
      round.arrive_and_wait();
      ++ran;
    };
    for (int started = 0; started < limit;) started += threads.start(job) ? 1 : 0;
    EXPECT_FALSE(threads.start([] {}));
    round.arrive_and_wait();
  }
  threads.finish();
  EXPECT_EQ(ran, 3 * limit);
  EXPECT_FALSE(threads.start([] {}));
}

}  // namespace
}  // namespace statescope::test
