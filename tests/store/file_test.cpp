#include <gmock/gmock.h>
#include <sqlite3.h>

#include "server/error.hpp"
#include "server/store/recording.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

// Two lights begin in block 0. Each block after it holds two transitions of north, and the last of the ten
// also has one of south. Keyframes follow blocks 3 and 7.
class FileTest : public testing::Test {
 protected:
  FileTest() {
    builder->take(catalog());
    builder->take(batch(0, 0, {begin(1, 1, "north"), begin(2, 2, "south")}));
    for (std::uint64_t block = 1; block < 10; ++block) {
      builder->take(batch(2 * block, block, {{1, Does::green_red}, {1, Does::red_green}}));
    }
    builder->take(batch(20, 10, {{2, Does::green_orange}}));
    builder->commit();
  }

  void close() {
    builder->close();
    builder.reset();
  }

  void change(const std::string& sql) const {
    store::Database(path.string(), SQLITE_OPEN_READWRITE, "the file").execute(sql);
  }

  // Flips a bit in the middle of a part, as a failing disk would.
  void damage(const std::string& column, int block) const {
    store::Database database(path.string(), SQLITE_OPEN_READWRITE, "the file");
    const std::string where =
        " WHERE id = (SELECT " + column + " FROM blocks WHERE number = " + std::to_string(block) + ")";
    const std::string select = "SELECT bytes FROM parts" + where;
    const std::string update = "UPDATE parts SET bytes = ?" + where;
    std::string bytes;
    if (store::Rows rows = database.select(select.c_str()); rows.next()) rows.into(bytes);
    bytes.at(11) ^= 1;
    database.run(update.c_str(), std::string_view(bytes));
  }

  [[nodiscard]] std::string refusal() const {
    try {
      return "opened at " + std::to_string(store::open_file(path).end());
    } catch (const Error& error) {
      return error.what();
    }
  }

  TempFolder folder;
  fs::path path = folder / "run.statescope";
  std::optional<ingest::Builder> builder{std::in_place, path, hello().hello(), store::Sizes{2, 8, 1}};
};

TEST_F(FileTest, ClosedItIsOneFileThatOpeningNeverChanges) {
  close();
  const std::string before = read_file(path);
  fs::permissions(path, fs::perms::owner_read);
  fs::permissions(folder.path(), fs::perms::owner_read | fs::perms::owner_exec);
  const store::View view = store::open_file(path);
  EXPECT_EQ(states_at(view, 21), "north Green, south Orange");
  EXPECT_THAT(folder.names(), ElementsAre("run.statescope"));
  EXPECT_EQ(read_file(path), before);
}

TEST_F(FileTest, WhatAKilledServerCommittedIsReadFromItsLog) {
  builder->take(batch(21, 11, {}));
  const TempFolder other;
  for (const char* name : {"run.statescope", "run.statescope-wal"}) fs::copy(folder / name, other / name);
  const std::string before = read_file(other / "run.statescope");
  EXPECT_EQ(states_at(store::open_file(other / "run.statescope"), 21), "north Green, south Orange");
  EXPECT_EQ(read_file(other / "run.statescope"), before);
}

TEST_F(FileTest, ACopyOfALiveRecordingIsOneWholeFile) {
  const TempFolder other;
  builder->writer().recording()->copy_to(other / "copy", {});
  const store::View copy = store::open_file(other / "copy");
  EXPECT_EQ(states_at(copy, copy.end()), "north Green, south Orange");
  EXPECT_EQ(copy.info().ended(), "abrupt");
  EXPECT_THAT(other.names(), ElementsAre("copy"));
}

TEST_F(FileTest, SaysThatItIsTruncated) {
  close();
  for (const std::uintmax_t size :
       {fs::file_size(path) - 1, std::uintmax_t{16384}, std::uintmax_t{50}, std::uintmax_t{0}}) {
    fs::resize_file(path, size);
    EXPECT_THAT(refusal(), HasSubstr("is truncated")) << size;
  }
}

TEST_F(FileTest, SaysThatItIsOfANewerFormat) {
  close();
  change("PRAGMA user_version = 2");
  EXPECT_THAT(refusal(), HasSubstr("newer format"));
}

TEST_F(FileTest, SaysThatItIsNotARecording) {
  close();
  change("PRAGMA application_id = 0");
  EXPECT_THAT(refusal(), HasSubstr("is not a recording"));
  write_file(path, "time,machine\n");
  EXPECT_THAT(refusal(), HasSubstr("is not a recording"));
  fs::remove(path);
  EXPECT_THAT(refusal(), HasSubstr("there is no file"));
  fs::create_directory(path);
  EXPECT_THAT(refusal(), HasSubstr("is not a recording"));
}

TEST_F(FileTest, ADamagedBlockIsAGapAndTheRestOpens) {
  close();
  damage("records", 1);
  const store::View view = store::open_file(path);
  EXPECT_THAT(view.gaps(), ElementsAre(testing::FieldsAre(2, 4, Micros(1), Micros(1), true)));
  EXPECT_EQ(view.records(1), nullptr);
  EXPECT_EQ(states_at(view, 2), "north Green, south Green");
  EXPECT_EQ(states_at(view, 4), "north ?, south ?");
  EXPECT_EQ(states_at(view, 5), "north Red, south ?");
  EXPECT_EQ(states_at(view, 8), "north Green, south Green");
}

TEST_F(FileTest, ADamagedKeyframeCostsNothingButTime) {
  close();
  damage("keyframe", 7);
  const store::View view = store::open_file(path);
  EXPECT_THAT(view.gaps(), testing::IsEmpty());
  EXPECT_EQ(states_at(view, 17), "north Red, south Green");
}

TEST_F(FileTest, KeyframesSharePagesOfFactsThatHaveNotChanged) {
  close();
  store::Database database(path.string(), SQLITE_OPEN_READONLY, "the file");
  store::Rows rows = database.select("SELECT count(*) FROM parts");
  ASSERT_TRUE(rows.next());
  int parts = 0;
  rows.into(parts);
  // Blocks, their lives, keyframes, and one page.
  EXPECT_EQ(parts, 11 + 1 + 3 + 1);
}

}  // namespace
}  // namespace statescope::test
