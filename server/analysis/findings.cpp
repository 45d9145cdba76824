// Findings of finished recordings, of live ones as they grow, and of several together.
#include <mutex>

#include "server/analysis/analyser.hpp"
#include "server/analysis/wording.hpp"
#include "server/query/memo.hpp"
#include "server/store/follower.hpp"

namespace statescope::analysis {
namespace {

// While someone keeps asking, the analyser watches the writer apply each batch. That costs a third of what
// reading the blocks back does.
class LiveAnalyser final : public store::Follower, public std::enable_shared_from_this<LiveAnalyser> {
 public:
  // As of the recording's latest moment, which may be later than the reader's.
  std::vector<pb::Finding> findings(const Reader& reader) {
    const std::scoped_lock one_at_a_time(asking_);
    const store::View view = shut_the_writer_out(reader.view);
    try {
      read(view, reader.stop);
      std::vector<pb::Finding> all = analyser_.report(view.time(), view.frame());
      if (!view.info().has_ended() && view.checked()) let_the_writer_in(reader);
      return all;
    } catch (const Cancelled&) {
      throw;
    } catch (...) {
      start_afresh();
      throw;
    }
  }

  bool apply(store::Head& head, const model::Records& records, std::uint32_t begin,
             const Before& before) override {
    if (Clock::now() > wanted_until_ || analyser_.position() != head.states->position) return false;
    try {
      if (std::exchange(learned_, head.catalog) != head.catalog) analyser_.learn(*head.catalog);
      analyser_.follow(*head.states, records, begin, before);
      return true;
    } catch (const std::exception& fault) {
      wanted_until_ = {};
      start_afresh();
      // As a Malformed it would say that the writer is unchanged.
      throw std::runtime_error(fault.what());
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto patience = 5s;
  static constexpr int most_passes = 8;
  static constexpr model::Position a_little = 250'000;

  // If the analyser has been following, it is at this view's end, whose states are at hand.
  store::View shut_the_writer_out(const store::View& view) {
    const std::scoped_lock lock(door);
    wanted_until_ = {};
    return view.newest();
  }

  // Says how many records that took.
  model::Position read(const store::View& view, const std::stop_token& stop) {
    const model::Position before = analyser_.position();
    analyser_.read(Reader(view, stop));
    return analyser_.position() - before;
  }

  // The writer waits for no more than a little reading.
  void let_the_writer_in(const Reader& reader) {
    reader.view.set_follower(weak_from_this());
    for (int pass = 0; pass < most_passes; ++pass) {
      if (read(reader.view.newest(), reader.stop) > a_little) continue;
      const std::scoped_lock lock(door);
      read(reader.view.newest(), reader.stop);
      wanted_until_ = Clock::now() + patience;
      return;
    }
  }

  // After a record that was half read.
  void start_afresh() {
    analyser_ = {};
    learned_ = nullptr;
  }

  std::mutex asking_;
  // Under the door. Until then the rest is the writer's, and afterwards the asker's.
  Clock::time_point wanted_until_;
  Analyser analyser_;
  std::shared_ptr<const model::Catalog> learned_;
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
