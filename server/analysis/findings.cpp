// Findings of finished recordings, of live ones as they grow, and of several together.
#include <atomic>
#include <mutex>

#include "server/analysis/analyser.hpp"
#include "server/analysis/wording.hpp"
#include "server/query/memo.hpp"
#include "server/store/follower.hpp"

namespace statescope::analysis {
namespace {

// While someone keeps asking, the writer hands each batch to the analyser. That costs half of what reading
// the blocks back does.
class LiveAnalyser final : public store::Follower, public std::enable_shared_from_this<LiveAnalyser> {
 public:
  std::vector<pb::Finding> findings(const Reader& reader) {
    const std::scoped_lock one_at_a_time(asking_);
    // The writer is shut out while anything but a little reading could hold it up.
    {
      const std::scoped_lock at_the_door(door_);
      wanted_until_ = Clock::time_point();
    }
    const std::scoped_lock lock(mutex_);
    try {
      read(reader);
      std::vector<pb::Finding> all = analyser_.report(time_, frame_);
      if (!reader.view.info().has_ended() && reader.view.checked()) let_the_writer_in(reader);
      return all;
    } catch (const Cancelled&) {
      throw;
    } catch (...) {
      start_afresh();
      throw;
    }
  }

  void take(std::uint64_t version, const store::Head& head) override {
    const std::scoped_lock at_the_door(door_);
    if (Clock::now() > wanted_until_.load()) return;
    const std::scoped_lock lock(mutex_);
    const model::Position next = analyser_.position();
    if (next < head.tail.first || next >= head.tail.end()) return;
    try {
      if (std::exchange(taken_catalog_, head.catalog) != head.catalog) analyser_.learn(*head.catalog);
      version_ = version;
      time_ = head.summary.time;
      frame_ = head.summary.frame;
      analyser_.read({.records = &head.tail,
                      .begin = static_cast<std::uint32_t>(next - head.tail.first),
                      .end = head.tail.size(),
                      .checked = true});
    } catch (const std::exception&) {
      // The next asker meets the same fault, and is told.
      start_afresh();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto patience = 5s;
  static constexpr int most_passes = 8;
  static constexpr model::Position a_little = 250'000;

  void read(const Reader& reader) {
    // The writer, or another thread with a later view, may have come first.
    if (reader.view.version() >= version_) {
      analyser_.learn(reader.catalog);
      version_ = reader.view.version();
      time_ = reader.view.time();
      frame_ = reader.view.frame();
    }
    analyser_.read(reader);
  }

  void let_the_writer_in(const Reader& reader) {
    const auto read_newest = [&] {
      const model::Position before = analyser_.position();
      const store::View newest = reader.view.newest();
      read(Reader(newest, reader.stop));
      return analyser_.position() - before;
    };
    reader.view.set_follower(weak_from_this());
    for (int pass = 0; pass < most_passes; ++pass) {
      if (read_newest() > a_little) continue;
      wanted_until_ = Clock::now() + patience;
      read_newest();
      return;
    }
  }

  // After a record that was half read.
  void start_afresh() {
    wanted_until_ = Clock::time_point();
    analyser_ = {};
    taken_catalog_ = nullptr;
    version_ = 0;
  }

  std::mutex asking_;
  std::mutex door_;
  std::atomic<Clock::time_point> wanted_until_;

  // Guards the rest.
  std::mutex mutex_;
  Analyser analyser_;
  std::shared_ptr<const model::Catalog> taken_catalog_;
  // Of the latest moment that it has read.
  std::uint64_t version_ = 0;
  Micros time_{};
  std::uint64_t frame_ = 0;
};

// The analysers of the unfinished recordings that were asked about last.
class Followed {
 public:
  std::shared_ptr<LiveAnalyser> take(const std::string& identity) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, identity, &Entry::first);
    std::shared_ptr<LiveAnalyser> analyser =
        found != recent_.end() ? found->second : std::make_shared<LiveAnalyser>();
    if (found != recent_.end()) recent_.erase(found);
    recent_.emplace(recent_.begin(), identity, analyser);
    if (recent_.size() > most) recent_.pop_back();
    return analyser;
  }

  void drop(const std::string& identity) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(recent_, [&](const Entry& entry) { return entry.first == identity; });
  }

 private:
  using Entry = std::pair<std::string, std::shared_ptr<LiveAnalyser>>;
  static constexpr std::size_t most = 32;

  std::mutex mutex_;
  std::vector<Entry> recent_;
};

}  // namespace

std::vector<pb::Finding> findings_in(const Reader& reader) {
  static Followed followed;
  if (!reader.view.info().has_ended()) return followed.take(reader.identity)->findings(reader);

  // A view of a whole build asks for these again and again.
  static query::Memo<std::vector<pb::Finding>> finished(std::size_t{4} << 20U);
  const std::string key = reader.identity + '/' + std::to_string(reader.view.end()) + '/' +
                          std::to_string(reader.view.time().count());
  if (const auto known = finished.find(key)) return *known;
  std::vector<pb::Finding> all = followed.take(reader.identity)->findings(reader);
  followed.drop(reader.identity);
  std::size_t bytes = 0;
  for (const pb::Finding& finding : all) bytes += finding.SpaceUsedLong();
  return *finished.keep(key, std::move(all), bytes);
}

pb::FindingsReply findings(const Recordings& recordings, const std::string& chart) {
  pb::FindingsReply reply;
  std::map<std::tuple<std::string, std::string, std::string>, pb::Finding*> faults;
  recordings.each([&](const std::string& id, const Reader& reader) {
    reply.add_recordings(id);
    for (pb::Finding& finding : findings_in(reader)) {
      if (!chart_wanted(chart, finding.chart())) continue;
      pb::Finding*& known = faults[{finding.kind(), finding.chart(), finding.subject()}];
      if (known == nullptr) {
        finding.set_recording(id);
        *(known = reply.add_findings()) = std::move(finding);
      } else {
        known->set_machines(known->machines() + finding.machines());
        known->set_recordings(known->recordings() + 1);
      }
    }
  });
  return reply;
}

}  // namespace statescope::analysis
