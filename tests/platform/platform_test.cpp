// What each system's code must do alike.
#include "platform/platform.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <future>
#include <optional>
#include <sstream>
#include <thread>

#include "model/stream.hpp"
#include "platform/files.hpp"
#include "tests/trace/ring.hpp"
#include "trace/leftovers.hpp"

namespace statescope::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t unit = 65'536;

class HeldFileTest : public testing::Test {
 protected:
  HeldFileTest() { fs::create_directories(folder); }
  ~HeldFileTest() override {
    file.reset();
    fs::remove_all(folder);
  }

  void SetUp() override {
    file = HeldFile::create(path, error);
    ASSERT_NE(file, nullptr) << error.message();
  }

  [[nodiscard]] std::string bytes() const {
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  }

  const fs::path folder = fs::temp_directory_path() / trace::path_from("größe 游戏 " + model::random_hex(12));
  const fs::path path = folder / "held";
  std::error_code error;
  std::unique_ptr<HeldFile> file;
};

TEST_F(HeldFileTest, OneHoldsItAtATime) {
  EXPECT_EQ(HeldFile::create(path, error), nullptr);
  EXPECT_EQ(error, std::errc::file_exists);
  EXPECT_EQ(HeldFile::claim(path), nullptr);
  file.reset();
  file = HeldFile::claim(path);
  EXPECT_NE(file, nullptr);
  EXPECT_EQ(HeldFile::claim(path), nullptr);
  EXPECT_EQ(HeldFile::claim(folder / "missing"), nullptr);
}

TEST_F(HeldFileTest, StoresToEachPartCanBeReadByItsPath) {
  std::byte* const first = file->extend(unit, error);
  std::byte* const second = file->extend(2 * unit, error);
  ASSERT_TRUE(first != nullptr && second != nullptr) << error.message();
  first[1] = std::byte{'a'};
  second[unit] = std::byte{'b'};
  std::string expected(3 * unit, '\0');
  expected[1] = 'a';
  expected[2 * unit] = 'b';
  EXPECT_TRUE(bytes() == expected);
}

TEST_F(HeldFileTest, WhatIsMappedOutlivesItsRemoval) {
  std::byte* const mapped = file->extend(unit, error);
  ASSERT_NE(mapped, nullptr);
  mapped[0] = std::byte{1};
  file->remove();
  mapped[1] = mapped[0];
  EXPECT_EQ(mapped[1], std::byte{1});
  file.reset();
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(HeldFileTest, ADisownedOneIsLeftForOthers) {
  std::byte* const mapped = file->extend(unit, error);
  ASSERT_NE(mapped, nullptr);
  mapped[0] = std::byte{'a'};
  file->disown();
  file->remove();
  EXPECT_NE(HeldFile::claim(path), nullptr);
  EXPECT_EQ(mapped[0], std::byte{'a'});
  file.reset();
  EXPECT_EQ(bytes().substr(0, 1), "a");
}

std::atomic<std::uint64_t> exited_thread{0};
void note_exit(void* /*hook*/) { exited_thread = thread_id(); }

TEST(ThreadExit, TheHookRunsOnAWatchedThread) {
  exited_thread = 0;
  ThreadExitHook hook(note_exit);
  std::thread([] {}).join();
  EXPECT_EQ(exited_thread, 0);
  std::uint64_t watched = 0;
  std::thread([&] {
    watched = thread_id();
    hook.watch_this_thread();
  }).join();
  EXPECT_EQ(exited_thread, watched);
}

TEST(ThreadExit, ADestroyedHookNeverRuns) {
  exited_thread = 0;
  std::optional<ThreadExitHook> hook(note_exit);
  std::promise<void> watched;
  std::promise<void> destroyed;
  const std::future<void> is_watched = watched.get_future();
  const std::future<void> is_destroyed = destroyed.get_future();
  std::thread thread([&] {
    hook->watch_this_thread();
    watched.set_value();
    is_destroyed.wait();
  });
  is_watched.wait();
  hook.reset();
  destroyed.set_value();
  thread.join();
  EXPECT_EQ(exited_thread, 0);
}

TEST(ThreadExit, ThreadsThatComeAndGoLeaveNoLanes) {
  trace::Ring ring({}, 1);
  for (int i = 0; i < 20; ++i) std::thread([&] { ring.step(1); }).join();
  ring.trace.collect();
  std::vector<trace::ThreadLane*> lanes;
  ring.trace.lanes().list(lanes);
  EXPECT_EQ(lanes.size(), 1);
}

}  // namespace
}  // namespace statescope::platform
