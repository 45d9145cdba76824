#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "tests/trace/ring.hpp"
#include "trace/leftovers.hpp"

namespace statescope::trace {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class SpoolTest : public testing::Test {
 protected:
  SpoolTest() { fs::create_directories(folder); }
  ~SpoolTest() override { fs::remove_all(folder); }

  [[nodiscard]] Trace::Options spooled(const std::string& name = "game",
                                       std::size_t buffer = 1'000'000) const {
    return {.buffer_bytes = buffer, .spool = {.file = folder / (name + ".spool"), .destination = "here:1"}};
  }

  [[nodiscard]] std::vector<Leftover> leftovers() const {
    return claim_leftovers(folder, [](const std::string& destination) { return destination == "here:1"; });
  }

  [[nodiscard]] std::string bytes() const {
    return (std::ostringstream() << std::ifstream(folder / "game.spool").rdbuf()).str();
  }

  // The child is killed when `game` returns, if not before.
  static pid_t start(const std::function<void()>& game) {
    const pid_t child = fork();
    if (child != 0) return child;
    game();
    return raise(SIGKILL);
  }

  // 10 machines begin, and make 1,000 transitions that are in a batch, and 500 that are only in a chunk.
  void crash(const std::string& name = "game") const {
    waitpid(start([&] {
              Ring ring(spooled(name), 10);
              for (int i = 0; i < 1500; ++i) {
                if (i == 1000) ring.trace.collect();
                ring.step(i % 10 + 1);
              }
              raise(SIGKILL);
            }),
            nullptr, 0);
  }

  const fs::path folder = fs::temp_directory_path() / ("spool-test-" + model::random_hex(12));
};

TEST_F(SpoolTest, AKillAtAnyMomentLosesNoFinishedRecordAndRepeatsNone) {
  constexpr std::uint32_t machines = 7;
  constexpr int writers = 2;
  auto& finished = *new (mmap(nullptr, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
                       std::atomic<std::uint64_t>();
  std::minstd_rand random(GTEST_FLAG_GET(random_seed) + 1);
  for (int round = 0; round < 24; ++round) {
    SCOPED_TRACE(round);
    finished = 0;
    Trace::Options options = spooled("game", 200'000);
    options.clock_each_record = round % 4 == 3;
    const pid_t child = start([&] {
      Ring ring(options, machines);
      for (int writer = 0; writer < writers; ++writer) {
        std::thread([&, writer] {
          for (std::uint32_t i = 0;; ++i, ++finished) {
            ring.step(i / 50 % machines + 1);
            if (writer == 0 && i % 3000 == 0) ring.trace.lanes().tick(1ms, {});
          }
        }).detach();
      }
      // With a server that takes everything, with one that takes nothing, and with a sender that is stuck.
      for (;; std::this_thread::sleep_for(200us)) {
        if (round % 3 == 0) ring.trace.acknowledge(ring.trace.collect().end);
        if (round % 3 == 1) ring.trace.collect();
      }
    });
    // Now and then far enough for the base table to be saved.
    const std::uint64_t enough = 1 + random() % (round % 8 < 6 ? 60'000 : 2'000'000);
    while (finished < enough) std::this_thread::sleep_for(100us);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);

    const std::vector<Leftover> left = leftovers();
    ASSERT_EQ(left.size(), 1);
    const Remains remains = left[0].read();
    left[0].file->remove();
    Ring reader({}, machines);
    reader.take(remains.messages);
    EXPECT_EQ(reader.dropped, remains.first);
    EXPECT_EQ(reader.seen.position, machines + reader.seen.transitions);
    EXPECT_GE(reader.seen.transitions, finished);
    EXPECT_LE(reader.seen.transitions, finished + writers);
  }
}

TEST_F(SpoolTest, ItsFileStopsGrowingAndStillHasTheStates) {
  Ring ring(spooled("game", 100'000), 100);
  const auto run = [&] {
    for (int i = 0; i < 2'500'000; ++i) ring.step(i % 100 + 1);
    return fs::file_size(folder / "game.spool");
  };
  const std::uintmax_t size = run();
  EXPECT_EQ(run(), size);

  const Remains remains = read_spool(bytes());
  EXPECT_GT(remains.first, 0);
  ring.take(remains.messages);
  EXPECT_EQ(ring.seen.transitions, 5'000'000);
  ring.expect_every_state_right();
}

TEST_F(SpoolTest, AChangeLargerThanAChunkIsKept) {
  Ring ring(spooled(), 1);
  std::vector<Entry> entries(20'000);
  for (std::uint32_t i = 0; i < entries.size(); ++i)
    entries[i].word = detail::record_word(1, StepId{i % Ring::states + 1});
  std::uint64_t ticket = 0;
  ring.trace.lanes().append(ticket, entries);
  ring.take(read_spool(bytes()).messages);
  EXPECT_EQ(ring.seen.transitions, entries.size());
}

TEST_F(SpoolTest, ALiveGamesSpoolIsNobodysAndGoesWithIt) {
  {
    const Ring ring(spooled(), 1);
    EXPECT_EQ(fs::status(folder / "game.spool").permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_TRUE(leftovers().empty());
  }
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(SpoolTest, OneReaderAtATimeHasALeftover) {
  crash();
  const std::vector<Leftover> first = leftovers();
  EXPECT_EQ(first.size(), 1);
  EXPECT_TRUE(leftovers().empty());
}

TEST_F(SpoolTest, AForkedChildLeavesItsParentsSpoolAlone) {
  std::optional<Ring> ring(std::in_place, spooled(), 1);
  ring->step(1);
  waitpid(start([&] {
            for (int i = 0; i < 20'000; ++i) ring->step(1);
            ring->trace.definitions().add_chart("the child's");
            ring.reset();
          }),
          nullptr, 0);
  EXPECT_THAT(bytes(), testing::Not(testing::HasSubstr("the child's")));
  EXPECT_EQ(read_spool(bytes()).end, 2);
}

TEST_F(SpoolTest, AChildThatOutlivesItsParentDoesNotHoldTheSpool) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  waitpid(start([&] {
            close(ends[1]);
            const Ring ring(spooled(), 1);
            start([&] { std::ignore = read(ends[0], ends.data(), 1); });
            raise(SIGKILL);
          }),
          nullptr, 0);
  // The child lets go as soon as it runs.
  for (int i = 0; i < 6000 && leftovers().empty(); ++i) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(leftovers().size(), 1);
  for (const int end : ends) close(end);
}

TEST_F(SpoolTest, ChunksOfAnotherLayoutBecomeAGap) {
  crash();
  std::string spool = bytes();
  EXPECT_EQ(read_spool(spool).end, 1510);
  ++spool[offsetof(SpoolHead, layout)];
  Ring reader({}, 10);
  reader.take(read_spool(spool).messages);
  EXPECT_EQ(reader.seen.transitions, 1000);
  EXPECT_EQ(reader.dropped, 500 + run_header_words);
  EXPECT_EQ(reader.seen.live_count(), 0);
}

TEST_F(SpoolTest, RecordsThatTheGameOverwroteBecomeAGap) {
  crash();
  std::string spool = bytes();
  const Word record = detail::record_word(10, StepId{150 % Ring::states});
  const std::size_t last =
      spool.rfind(std::string_view(reinterpret_cast<const char*>(&record), sizeof record));
  ASSERT_NE(last, std::string::npos);
  spool[last + 6] = '\x7f';
  Ring reader({}, 10);
  reader.take(read_spool(spool).messages);
  EXPECT_EQ(reader.seen.transitions, 1000);
  EXPECT_EQ(reader.dropped, 500);
}

TEST_F(SpoolTest, OnlyTheNewestLeftoversAreKept) {
  crash();
  const Ring live(spooled("live"), 1);
  for (std::size_t age = 1; age < max_leftovers + 3; ++age) {
    const fs::path copy = folder / (std::to_string(age) + ".spool");
    std::ofstream(copy) << "of any layout";
    fs::last_write_time(copy, fs::file_time_type::clock::now() - age * 1h);
  }
  fs::last_write_time(folder / "live.spool", fs::file_time_type::clock::now() - 100h);
  prune_leftovers(folder);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), max_leftovers);
  for (const char* kept : {"live.spool", "game.spool", "1.spool"})
    EXPECT_TRUE(fs::exists(folder / kept)) << kept;
}

TEST_F(SpoolTest, WhenItsFileCannotGrowItGoesOnInMemoryAndSaysSo) {
  Ring ring(spooled(), 10);
  EXPECT_EQ(ring.trace.spool().take_trouble(), "");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{fs::file_size(folder / "game.spool"), usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  for (int i = 0; i < 1000; ++i) ring.step(i % 10 + 1);
  ring.drain();
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_THAT(ring.trace.spool().take_trouble(), testing::HasSubstr("no room for the spool"));
  EXPECT_EQ(ring.trace.spool().take_trouble(), "");
  EXPECT_TRUE(fs::is_empty(folder));
  EXPECT_EQ(ring.seen.transitions, 1000);
  ring.expect_every_state_right();
}

}  // namespace
}  // namespace statescope::trace
