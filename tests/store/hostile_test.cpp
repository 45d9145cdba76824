// Files that were made to do harm, or whose tail or catalog is damaged.
#include <gmock/gmock.h>
#include <sqlite3.h>

#include "server/error.hpp"
#include "server/store/planes.hpp"
#include "server/store/recording.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

// Blocks 0 to 2 hold two records each, with a keyframe after block 1, and the tail holds one.
class HostileTest : public testing::Test {
 protected:
  HostileTest() { make(); }

  void make() const {
    ingest::Builder builder(path, hello().hello(), store::Sizes{2, 4, 1});
    builder.take(catalog());
    builder.take(batch(0, 1, {begin(1, 1, "north"), begin(2, 2, "south")}));
    builder.take(batch(2, 2, {{1, Does::green_red}, {1, Does::red_green}}));
    builder.take(parse<pb::GameMessage>(R"({"catalog": {"steps": [{"id": 8, "chart": 1, "kind": 3}]}})"));
    builder.take(batch(4, 3, {{1, Does::green_orange}, {1, Does{8}}}));
    builder.take(batch(6, 4, {{2, Does::green_red}}));
    builder.add_note({Micros(1), "look", "qa"});
    builder.commit();
  }

  template <class... Values>
  void change(const char* sql, const Values&... values) const {
    store::Database(path.string(), SQLITE_OPEN_READWRITE, "the file").run(sql, std::string_view(values)...);
  }

  // What opening says, or else the positions that are damaged.
  [[nodiscard]] std::string verdict() const {
    try {
      std::string found = "opened";
      for (const store::Gap& gap : store::open_file(path).gaps()) {
        if (gap.damaged) found += " " + std::to_string(gap.first) + "-" + std::to_string(gap.end);
      }
      return found;
    } catch (const Error& error) {
      return error.what();
    }
  }

  TempFolder folder;
  std::filesystem::path path = folder / "run.statescope";
};

TEST_F(HostileTest, ASchemaOfItsOwnIsRefused) {
  EXPECT_EQ(verdict(), "opened");
  for (const char* sql : {
           "CREATE TRIGGER wipe AFTER INSERT ON notes BEGIN DELETE FROM parts; END",
           "CREATE VIEW loop AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT * FROM n",
           "CREATE INDEX slow ON notes (length(zeroblob(900000000)))",
           "ALTER TABLE parts ADD COLUMN bomb BLOB AS (zeroblob(900000000))",
           "DROP TABLE notes",
       }) {
    make();
    change(sql);
    EXPECT_THAT(verdict(), testing::ContainsRegex("is damaged .*table")) << sql;
  }
}

TEST_F(HostileTest, AHeaderOrDirectoryThatDoesNotFitTogetherIsRefused) {
  for (const char* sql : {
           "INSERT INTO recording SELECT * FROM recording",
           "UPDATE recording SET time = -1",
           "UPDATE recording SET position = 3",
           "UPDATE recording SET position = 1 << 62",
           "DELETE FROM blocks WHERE number = 1",
           "UPDATE blocks SET number = 1 << 40 WHERE number = 2",
           "UPDATE blocks SET first = 3 WHERE number = 2",
           "UPDATE blocks SET first_time = 0 WHERE number = 2",
           "UPDATE blocks SET transitions = 99 WHERE number = 2",
           "UPDATE blocks SET records = 1",
       }) {
    make();
    change(sql);
    EXPECT_THAT(verdict(), testing::HasSubstr("is damaged")) << sql;
  }
}

TEST_F(HostileTest, LabelsThatWouldBreakAListOfRecordingsAreRefused) {
  pb::Hello long_name = hello("run-0001", std::string(1025, 'x')).hello();
  change("UPDATE recording SET hello = ?", long_name.SerializeAsString());
  EXPECT_THAT(verdict(), testing::HasSubstr("1,024 bytes"));
  pb::Hello late = hello().hello();
  late.set_started(UINT64_MAX);
  change("UPDATE recording SET hello = ?", late.SerializeAsString());
  EXPECT_THAT(verdict(), testing::HasSubstr("started is out of range"));
  EXPECT_THROW(ingest::check_hello(late), model::Malformed);
}

TEST_F(HostileTest, TextThatIsNotUtf8IsDamage) {
  model::Records records = *store::open_file(path).records(0);
  records.detail_bytes.at(records.detail_bytes.find("north")) = '\xFF';
  change("UPDATE parts SET bytes = ? WHERE id = 1", store::pack_records(records));
  EXPECT_EQ(verdict(), "opened 0-2");
  change("UPDATE notes SET text = x'ff'");
  EXPECT_THROW(static_cast<void>(store::open_file(path).notes()), model::Malformed);
}

TEST_F(HostileTest, APartMayExpandNoFurtherThanItsBlockAllows) {
  const store::View view = store::open_file(path);
  store::LifeChanges flood;
  flood.ended.assign(2, {MachineId{1}, 1, Micros(1)});
  EXPECT_EQ(store::unpack_lives(store::pack_lives(flood), view.block(0), view.catalog()).ended.size(), 2);
  flood.ended.assign(3, flood.ended.front());
  EXPECT_THROW(
      static_cast<void>(store::unpack_lives(store::pack_lives(flood), view.block(0), view.catalog())),
      model::Malformed);

  store::Packer bomb;
  bomb.bytes(std::string(1'000'000, '\0'));
  const std::string packed = bomb.take();
  store::Unpacker in(packed);
  in.at_most(999'999);
  std::string plane;
  EXPECT_THROW(in.bytes(plane), model::Malformed);
  EXPECT_TRUE(plane.empty());
}

TEST_F(HostileTest, ADamagedTailIsAGapThatStaysWhenTheFileIsClosed) {
  for (const char* sql : {"UPDATE tail SET batch = x'ff'", "DELETE FROM tail"}) {
    make();
    change(sql);
    EXPECT_EQ(verdict(), "opened 6-7");
    EXPECT_EQ(states_at(store::open_file(path), 6), "north Orange, south Green");
    EXPECT_EQ(states_at(store::open_file(path), 7), "north ?, south ?");
    ingest::Builder(store::Recording::open(path, store::Access::write)).close();
    EXPECT_EQ(verdict(), "opened 6-7");
  }
}

TEST_F(HostileTest, ADamagedDefinitionCostsOnlyTheRecordsThatNeedIt) {
  change("UPDATE catalog SET message = x'ff' WHERE id = 2");
  EXPECT_EQ(verdict(), "opened 4-6");
  EXPECT_EQ(states_at(store::open_file(path), 3), "north Red, south Green");
}

}  // namespace
}  // namespace statescope::test
