// Questions about a file that is damaged.
#include <gmock/gmock.h>
#include <sqlite3.h>

#include "server/error.hpp"
#include "server/query/answer.hpp"
#include "server/store/sqlite.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

TEST(Damage, WhyBlamesTheFileForAMachineWithNoBeginning) {
  const TempFolder folder;
  const std::filesystem::path path = folder / "run.statescope";
  {
    ingest::Builder builder(path, hello().hello());
    builder.take(catalog());
    builder.take(batch(0, 1, {begin(1, 1, "north")}));
    builder.close();
  }
  store::Database(path.string(), SQLITE_OPEN_READWRITE, "the file").execute("UPDATE blocks SET high_id = 0");
  const auto why = parse<pb::Request>(R"({"why": {"machine": "north"}})");
  EXPECT_THAT([&] { return query::answer(store::open_file(path), why, {}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("is damaged (the beginning of north")));
}

}  // namespace
}  // namespace statescope::test
