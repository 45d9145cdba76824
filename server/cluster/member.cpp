// One server of a fleet: puts the parts together, and is the archive that its clients see.
#include "server/cluster/chores.hpp"
#include "server/cluster/router.hpp"
#include "server/cluster/shared.hpp"
#include "server/cluster/storing.hpp"
#include "server/ingest/rules.hpp"
#include "server/store/file_check.hpp"
#include "trace/game_clock.hpp"

namespace statescope::cluster {
namespace {

constexpr const char* figures_subject = "statescope.figures";
// Also with no change, for a server that is new or has missed some.
constexpr auto figures_interval = 2s;
constexpr auto retention_turn = 3s;
// Every server keeps every entry in memory, and an entry is one NATS message.
constexpr std::size_t max_entry_bytes = std::size_t{512} * 1024;

pb::RecordingInfo figures_of(pb::RecordingInfo info) {
  info.clear_game();
  info.clear_build();
  info.clear_tags();
  info.clear_started();
  info.clear_live();
  info.clear_ended();
  info.clear_pinned();
  return info;
}

class Member final : public Fleet, public ingest::Archive {
 public:
  Member(const Options& options, control::Hub& hub) : context_(options, hub) {
    share_breakpoints(context_.bucket, hub.breakpoints);
    context_.servers.start();
    context_.bucket.try_to_catch_up();
    hub.archive = this;
    chores_.emplace(context_, builders_);
    listener_ = context_.nats.listen(figures_subject, [this](std::string_view data, const std::string&) {
      wire::Figures figures;
      if (figures.ParseFromArray(data.data(), static_cast<int>(data.size())))
        context_.directory.take_figures(std::move(figures));
    });
    follower_ = every(tick, [this] { context_.bucket.try_to_catch_up(); });
    announcer_ = every(tick / 5, [this] { announce(); });
  }

  ~Member() override {
    context_.closing.request_stop();
    context_.hub.archive = &context_.hub.library;
  }

  pb::Reply route(const pb::Request& request, const std::string& client, const Here& here,
                  const std::stop_token& stop) override {
    return router_.route(request, client, here, stop);
  }

  void serve_peers(ForPeer answer) override {
    if (answer) return void(peers_.emplace(context_, work_for_peers(context_, builders_, std::move(answer))));
    context_.closing.request_stop();
    peers_.reset();
  }

  std::unique_ptr<access::Store> token_store() override { return tokens_.store(); }

  void add_metrics(std::vector<Metric>& metrics) override {
    metrics.insert(
        metrics.end(),
        {{"nats_up", "1 while NATS answers.", context_.streams.trouble().empty() ? 1U : 0U},
         {"fleet_servers", "Servers that have a lease.", context_.servers.all().size()},
         {"building_recordings", "Recordings that this server builds.", builders_.claims().size()},
         {"pages_written_total", "Messages added to the stream of batches.", context_.pages_written},
         {"pages_read_total", "Messages read from it, to start or take over a recording.",
          context_.pages_read},
         {"takeovers_total", "Recordings taken over from another server.", context_.takeovers},
         {"stored_files_total", "Closed recordings, uploads and checkpoints stored.", context_.files_stored},
         {"fetched_files_total", "Files fetched into the cache.", context_.cache.fetches()},
         {"cache_bytes", "The size of the cache.", context_.cache.bytes()},
         {"peer_calls_total", "Calls passed to other servers.", context_.jobs_sent}});
  }

  std::vector<pb::RecordingInfo> list() override { return context_.directory.list(); }

  // Servers take turns at retention, so that they do not race to delete the same recordings.
  std::vector<Stored> up_for_retention() override {
    std::vector<std::string> servers = context_.servers.all();
    std::ranges::sort(servers);
    const auto turn = static_cast<std::size_t>(trace::wall_now() / retention_turn) % servers.size();
    return servers[turn] == context_.servers.self() ? context_.directory.stored() : std::vector<Stored>();
  }

  std::string identify(std::string_view id) override {
    return context_.directory.resolve(id).entry->info().id();
  }

  std::uint64_t version() override {
    return (context_.directory.version() ^ std::hash<std::string>()(trouble())) % store::exact_limit | 1U;
  }

  std::string trouble() override {
    const std::string own = context_.hub.library.trouble();
    return own.empty() ? context_.streams.trouble() : own;
  }

  std::shared_ptr<store::Recording> find(std::string_view id) override {
    const Clock::time_point deadline = Clock::now() + takeover_patience;
    // Exports and downloads do not come through the router.
    if (!builders_.find(std::string(id))) context_.bucket.try_to_catch_up();
    for (;; context_.bucket.try_to_catch_up()) {
      const auto entry = context_.directory.resolve(id).entry;
      try {
        auto recording =
            entry->builder().empty() ? context_.cache.open(*entry) : builders_.find(entry->info().id());
        if (!recording) return copy_from_builder(context_, *entry);
        dress(*recording, *entry);
        return recording;
      } catch (const Unavailable&) {
        context_.streams.expect_reachable();
        if (Clock::now() >= deadline || !rest(context_.closing.get_token(), tick)) throw;
      }
    }
  }

  std::unique_ptr<ingest::Lease> lease(pb::Hello hello, std::function<void()> evict,
                                       const std::string& owner) override {
    return builders_.lease(std::move(hello), std::move(evict), owner);
  }

  pb::RecordingInfo adopt(const ingest::Draft& upload) override { return builders_.adopt(upload); }

  void add_note(std::string_view id, const store::Note& note) override {
    change(id, [&](wire::Entry& entry) {
      pb::Bookmark& added = *entry.add_notes();
      added.set_time(store::to_seconds(note.time));
      added.set_text(note.text);
      added.set_by(note.by);
      if (entry.ByteSizeLong() <= max_entry_bytes) return;
      throw Error(pb::Error::CODE_TOO_LARGE, "in a fleet, a recording's notes and tags take at most 512 KiB");
    });
  }

  pb::RecordingInfo set_pinned(std::string_view id, bool pinned) override {
    return change(id, [&](wire::Entry& entry) { entry.mutable_info()->set_pinned(pinned); });
  }

  Removed remove(std::string_view id) override {
    ingest::expect_named(id);
    return {builders_.remove(identify(id))};
  }

 private:
  pb::RecordingInfo change(std::string_view typed, const std::function<void(wire::Entry&)>& edit) {
    const std::string id = identify(typed);
    pb::RecordingInfo info;
    context_.directory.edit(id, [&](wire::Entry& entry) {
      expect_listed(id, entry);
      edit(entry);
      info = entry.info();
      return true;
    });
    return info;
  }

  // Wakes the calls that wait for what has changed, here and on the other servers.
  void announce() {
    control::Hub& hub = context_.hub;
    if (const std::uint64_t revision = context_.bucket.revision();
        std::exchange(reviewed_, revision) != revision) {
      router_.review();
      hub.changes.announce();
    }
    const Clock::time_point now = Clock::now();
    if (now < figures_sent_ +
                  (hub.library.version() == figures_version_ ? figures_interval : Clock::duration(tick)))
      return announce_totals();
    wire::Figures figures;
    figures.set_server(context_.servers.self());
    figures.set_version(figures_version_ = hub.library.version());
    figures_sent_ = now;
    for (const auto& claim : builders_.claims())
      *figures.add_recordings() = figures_of(claim->recording->info());
    if (!figures.recordings().empty()) {
      context_.nats.publish(figures_subject, figures.SerializeAsString());
      context_.directory.take_figures(std::move(figures));
    }
    announce_totals();
  }

  void announce_totals() {
    if (const std::uint64_t now = version(); std::exchange(announced_, now) != now)
      context_.hub.changes.announce(Changes::totals);
  }

  Context context_;
  SharedTokens tokens_{context_.bucket};
  Builders builders_{context_};
  Router router_{context_, builders_};
  std::optional<Chores> chores_;
  std::optional<Peers> peers_;

  // For the announcer.
  std::uint64_t reviewed_ = 0;
  std::uint64_t announced_ = 0;
  std::uint64_t figures_version_ = 0;
  Clock::time_point figures_sent_;

  std::jthread listener_;
  std::jthread follower_;
  std::jthread announcer_;
};

}  // namespace

std::unique_ptr<Fleet> join(const Options& options, control::Hub& hub) {
  return std::make_unique<Member>(options, hub);
}

std::filesystem::path clear_folder(const std::filesystem::path& data) {
  const ingest::Folder folder(data / "nats-copies");
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    if (entry.path().extension() == ".statescope" || entry.path().extension() == ".cached")
      store::remove_file(entry.path());
  }
  return folder.path();
}

}  // namespace statescope::cluster
