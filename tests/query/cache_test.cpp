// The cache folder: whatever happens to it, answers stay the same.
#include "server/query/cache.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "tests/query/world.hpp"

namespace statescope::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  Cache() {
    for (int i = 0; i < 20; ++i) world.begin("unit/" + std::to_string(i), world.chart("Unit"), "A");
    for (int i = 0; i < 1'500; ++i) {
      world.tick(Micros(1'000));
      world.go(1 + i * 7 % 20, i % 3 == 0 ? "A" : "B", "Go", {.by = i % 5 == 0 ? "qa" : ""});
      world.send();
    }
    static_cast<void>(world.close());
    query::set_cache({});
    expected = answers();
    query::set_cache({.folder = world.cache()});
  }

  std::string answers() {
    const store::View view = store::open_file(world.file());
    return ask(view, "records { match { machine: 'unit/3' } }").ShortDebugString() +
           ask(view, "lanes { machines: [2, 9] }").ShortDebugString();
  }

  std::vector<fs::path> files() {
    std::vector<fs::path> all;
    for (const auto& entry : fs::recursive_directory_iterator(world.cache())) {
      if (entry.is_regular_file()) all.push_back(entry.path());
    }
    return all;
  }

  World world;
  std::string expected;
};

TEST_F(Cache, IsBuiltOnFirstUseAndLeavesTheRecordingAlone) {
  const auto written = fs::last_write_time(world.file());
  EXPECT_FALSE(fs::exists(world.cache()));
  EXPECT_EQ(answers(), expected);
  EXPECT_GT(files().size(), 40);
  EXPECT_EQ(answers(), expected);
  EXPECT_EQ(fs::last_write_time(world.file()), written);
  EXPECT_EQ(fs::status(world.cache()).permissions(), fs::perms::owner_all);

  query::forget(store::open_file(world.file()).identity());
  EXPECT_TRUE(fs::is_empty(world.cache()));
}

TEST(Index, TellsApartMachinesThatShareAList) {
  World world({.block_records = 32});
  world.begin("low", world.chart("Unit"), "A");
  world.lowest_slot += 32'768;
  world.begin("high", world.chart("Unit"), "A");
  for (int i = 0; i < 600; ++i) {
    world.tick(Micros(1'000));
    world.go(i % 3 == 0 ? 1 : 2, i % 2 == 0 ? "A" : "B");
    world.send();
  }
  const store::View view = world.close();
  const auto answers = [&] {
    return ask(view, "records { match { machine: 'low' } }").ShortDebugString() +
           ask(view, "records { match { machine: 'high' } }").ShortDebugString() +
           ask(view, "lanes { machines: [1, 2] }").ShortDebugString();
  };
  query::set_cache({});
  const std::string scanned = answers();
  query::set_cache({.folder = world.cache()});
  EXPECT_EQ(answers(), scanned);
  EXPECT_FALSE(fs::is_empty(world.cache()));
}

TEST_F(Cache, DamagedFilesChangeNoAnswer) {
  for (int round = 0; round < 12; ++round) {
    ASSERT_EQ(answers(), expected);
    std::size_t number = 0;
    for (const fs::path& path : files()) {
      const std::size_t at = (++number * 131 + round * 17) % fs::file_size(path);
      if (number % 5 == 0) {
        fs::resize_file(path, at);
      } else {
        std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
        file.seekp(static_cast<std::streamoff>(at));
        file << std::string(number % 5 * 3, number % 2 == 0 ? '\0' : 'x');
      }
    }
  }
}

TEST_F(Cache, StaysWithinItsLimit) {
  query::set_cache({.folder = world.cache(), .max_bytes = 16 * 4'096});
  EXPECT_EQ(answers(), expected);
  EXPECT_LE(files().size(), 16);
  EXPECT_GE(files().size(), 8);
}

TEST_F(Cache, AFolderThatCannotBeMadeIsDoneWithout) {
  query::set_cache({.folder = world.file() / "below-a-file"});
  EXPECT_EQ(answers(), expected);
}

TEST_F(Cache, TwoProcessesShareItWhileEachEvictsTheOthersFiles) {
  query::set_cache({.folder = world.cache(), .max_bytes = 32 * 4'096});
  const auto always_right = [&] {
    bool right = true;
    for (int round = 0; round < 5; ++round) right = right && answers() == expected;
    return right;
  };
  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) _exit(always_right() ? 0 : 1);
  EXPECT_TRUE(always_right());
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace statescope::test
