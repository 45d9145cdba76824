// The write-ahead log of a file that grows fast.
#include <gtest/gtest.h>

#include <thread>

#include "server/store/file.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

class LogTest : public testing::Test {
 protected:
  static constexpr std::uintmax_t page = 16'384;
  static constexpr int limit = 400;

  LogTest() {
    store::File::create(path, "");
    file.emplace(path, store::Access::write, "run");
    file->start_log();
    file->limit_log(limit);
  }

  static std::string part(int number) { return std::to_string(number) + std::string(20 * page, 'x'); }

  TempFolder folder;
  std::filesystem::path path = folder / "run.statescope";
  std::optional<store::File> file;
};

TEST_F(LogTest, ReachesTheFileWhileTheWriterRests) {
  for (int number = 1; number <= 12; ++number) static_cast<void>(file->add_part(part(number)));
  ASSERT_LT(std::filesystem::file_size(folder / "run.statescope-wal"), limit * page);
  for (int tries = 0; tries < 6000 && std::filesystem::file_size(path) < 200 * page; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_GE(std::filesystem::file_size(path), 200 * page);
}

TEST_F(LogTest, StaysShortAndLosesNothingUnderAWriterThatNeverRests) {
  constexpr int parts = 150;
  for (int number = 1; number <= parts; ++number) static_cast<void>(file->add_part(part(number)));
  EXPECT_LT(std::filesystem::file_size(folder / "run.statescope-wal"), (2 * limit + 50) * page);
  file->end_log();
  file.emplace(path, store::Access::read, "run");
  EXPECT_EQ(folder.names(), std::vector<std::string>{"run.statescope"});
  for (int number = 1; number <= parts; ++number) ASSERT_TRUE(file->part(number) == part(number)) << number;
}

}  // namespace
}  // namespace statescope::test
