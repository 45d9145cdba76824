#include "server/ingest/library.hpp"

#include "server/ingest/lease.hpp"

#include <gmock/gmock.h>

#include "server/store/recording.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {
namespace {

using namespace std::chrono_literals;
using ingest::Library;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class LibraryTest : public testing::Test {
 protected:
  void start(Clock::duration grace) {
    library.reset();
    library.emplace(folder.path(), std::vector<std::filesystem::path>(), grace, changes);
  }

  std::unique_ptr<ingest::Lease> connect(const std::string& id) {
    auto lease = library->lease(hello(id).hello(), [] {});
    lease->builder().take(catalog());
    lease->builder().take(batch(0, 1, {begin(1, 1, "north")}));
    return lease;
  }

  bool ends(const std::string& id) {
    return changes.wait({}, Clock::now() + 60s, [&] { return library->find(id)->info().has_ended(); });
  }

  TempFolder folder;
  Changes changes;
  std::optional<Library> library;
};

TEST_F(LibraryTest, AGameThatLeftMayResumeDuringTheGrace) {
  start(1h);
  connect("run-0001");
  EXPECT_FALSE(library->list().at(0).live());
  EXPECT_FALSE(library->list().at(0).has_ended());
  const auto lease = library->lease(hello().hello(), [] {});
  EXPECT_TRUE(library->list().at(0).live());
  EXPECT_EQ(lease->builder().view().end(), 1);
}

TEST_F(LibraryTest, AfterTheGraceItIsOneAbruptFileThatCanStillResume) {
  start(0s);
  connect("run-0001");
  ASSERT_TRUE(ends("run-0001"));
  EXPECT_EQ(library->list().at(0).ended(), "abrupt");
  EXPECT_THAT(folder.names(), ElementsAre("run-0001.statescope", "server.lock"));
  const auto lease = library->lease(hello().hello(), [] {});
  EXPECT_FALSE(library->list().at(0).has_ended());
}

TEST_F(LibraryTest, ClosesWhatAKilledServerLeftAndSkipsOtherFiles) {
  ingest::Builder(folder / "run-0001.statescope", hello().hello()).commit();
  write_file(folder / "junk.statescope", "junk");
  write_file(folder / "1-2.statescope.part", "half an upload");
  start(0s);
  ASSERT_TRUE(ends("run-0001"));
  EXPECT_EQ(library->list().size(), 1);
  EXPECT_THAT(folder.names(), ElementsAre("junk.statescope", "run-0001.statescope", "server.lock"));
}

TEST_F(LibraryTest, OneServerHoldsAFolder) {
  start(1h);
  EXPECT_THAT([&] { Library(folder.path(), {}, 1h, changes); },
              ThrowsMessage<Error>(HasSubstr("another server")));
  write_file(folder / "file", "");
  EXPECT_THAT([&] { Library(folder / "file/data", {}, 1h, changes); },
              ThrowsMessage<Error>(HasSubstr("--data")));
}

TEST_F(LibraryTest, FindsByTheStartOfAnIdAndRemovesOnlyWhatIsNotLive) {
  start(1h);
  connect("run-0001");
  const auto lease = connect("run-0102");
  EXPECT_EQ(library->find("RUN-00")->info().id(), "run-0001");
  EXPECT_EQ(library->find("")->info().id(), "run-0102");
  EXPECT_THAT([&] { return library->find("run"); }, ThrowsMessage<Error>(HasSubstr("give more of the id")));
  EXPECT_THAT([&] { library->remove(""); }, ThrowsMessage<Error>(HasSubstr("name the recording")));
  EXPECT_THAT([&] { library->remove("run-01"); }, ThrowsMessage<Error>(HasSubstr("is live")));
  library->remove("run-00");
  EXPECT_THAT(folder.names(), testing::Each(testing::Not(testing::StartsWith("run-0001"))));
}

TEST_F(LibraryTest, RefusesAnIdThatIsAPathOrAnotherGames) {
  start(1h);
  connect("run-0001");
  EXPECT_THROW(connect("../../run-0001"), model::Malformed);
  EXPECT_THROW(static_cast<void>(library->lease(hello("run-0001", "village").hello(), [] {})),
               model::Malformed);
}

TEST_F(LibraryTest, AnUploadNeverReplacesARecording) {
  start(1h);
  connect("run-0001")->close();
  const auto upload = [&](const std::filesystem::path& path) {
    const ingest::Draft draft(library->draft_folder());
    std::filesystem::copy(path, draft.path());
    return library->adopt(draft).id();
  };
  EXPECT_EQ(upload(folder / "run-0001.statescope"), "run-0001");
  const TempFolder elsewhere;
  ingest::Builder(elsewhere / "other", hello().hello()).close();
  EXPECT_EQ(upload(elsewhere / "other"), "run-0001-2");
  start(1h);
  EXPECT_EQ(library->find("run-0001")->info().position(), 1);
  EXPECT_EQ(library->find("run-0001-2")->info().position(), 0);
}

TEST_F(LibraryTest, AFileThatIsOnlyShownIsNeverChanged) {
  ingest::Builder(folder / "sent.statescope", hello().hello()).close();
  library.emplace("", std::vector{folder / "sent.statescope"}, 1h, changes);
  EXPECT_THAT([&] { library->add_note("", {}); }, ThrowsMessage<Error>(HasSubstr("never changed")));
  EXPECT_THAT([&] { library->remove("run"); }, ThrowsMessage<Error>(HasSubstr("never changed")));
  EXPECT_THAT([&] { connect("run-0002"); }, ThrowsMessage<Error>(HasSubstr("statescope serve")));
}

}  // namespace
}  // namespace statescope::test
