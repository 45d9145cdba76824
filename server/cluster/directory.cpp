#include "server/cluster/directory.hpp"

#include "server/ingest/rules.hpp"
#include "trace/game_clock.hpp"

namespace statescope::cluster {
namespace {

constexpr const char* entry_prefix = "recordings.";

wire::Entry entry_from(const std::string& id, const std::string& value) {
  wire::Entry entry;
  if (!entry.ParseFromString(value))
    throw Error::bad_file("the entry of recording " + id + " in NATS is damaged");
  return entry;
}

}  // namespace

double seconds_since_epoch() { return store::to_seconds(trace::wall_now()); }

Directory::Directory(Bucket& bucket) : bucket_(bucket) {
  bucket.follow(entry_prefix, std::bind_front(&Directory::take, this));
}

void Directory::take(const std::string& id, const std::string& value, std::uint64_t revision) {
  const auto entry = std::make_shared<wire::Entry>();
  const bool exists = entry->ParseFromString(value) && entry->has_info();
  const std::chrono::duration<double> age(entry->closed() == 0 ? 0 : seconds_since_epoch() - entry->closed());
  Row row{entry, revision, Clock::now() - std::chrono::duration_cast<Clock::duration>(age)};

  const std::scoped_lock lock(mutex_);
  revision_ = revision;
  for (auto* rows : {&listed_, &unlisted_}) {
    const auto old = rows->extract(id);
    if (!old) continue;
    const wire::Entry& before = *old.mapped().entry;
    if (before.closed() == entry->closed()) row.closed = old.mapped().closed;
    const auto built = built_.find(before.builder());
    if (built != built_.end() && built->second.erase(id) != 0 && built->second.empty()) built_.erase(built);
  }
  if (exists && !entry->builder().empty()) built_[entry->builder()].insert(id);
  if (exists) (entry->unlisted() ? unlisted_ : listed_)[id] = std::move(row);
  std::erase_if(figures_, [&](const auto& heard) { return !built_.contains(heard.first); });
}

Directory::Row Directory::resolve(std::string_view id) const {
  const std::scoped_lock lock(mutex_);
  return ingest::pick(listed_, id, [](const Row& row) -> auto& { return row.entry->info(); });
}

Directory::Row Directory::row(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  for (const auto* rows : {&listed_, &unlisted_}) {
    if (const auto found = rows->find(id); found != rows->end()) return found->second;
  }
  return {};
}

pb::RecordingInfo Directory::shown(const wire::Entry& entry) const {
  pb::RecordingInfo info = entry.info();
  if (gone_.contains(entry.builder())) info.set_live(false);
  const auto heard = figures_.find(entry.builder());
  if (info.has_ended() || heard == figures_.end()) return info;
  const auto figures = heard->second.by_id.find(info.id());
  if (figures == heard->second.by_id.end() || figures->second.position() < info.position()) return info;
  // A merge would skip a zero.
  info.clear_machines();
  info.MergeFrom(figures->second);
  return info;
}

std::vector<pb::RecordingInfo> Directory::list() const {
  std::vector<pb::RecordingInfo> infos;
  {
    const std::scoped_lock lock(mutex_);
    infos.reserve(listed_.size());
    for (const auto& [id, row] : listed_) infos.push_back(shown(*row.entry));
  }
  std::ranges::sort(infos, ingest::newer);
  return infos;
}

std::vector<ingest::Archive::Stored> Directory::stored() const {
  using Seconds = std::chrono::duration<double>;
  std::vector<ingest::Archive::Stored> all;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, row] : listed_) {
    const wire::Entry& entry = *row.entry;
    const bool in_use = !entry.builder().empty();
    all.push_back({id, (in_use ? shown(entry) : entry.info()).bytes(),
                   in_use ? Seconds::max() : Seconds(Clock::now() - row.closed),
                   in_use || entry.info().pinned()});
  }
  return all;
}

std::uint64_t Directory::version() const {
  const std::scoped_lock lock(mutex_);
  std::string state = std::to_string(revision_);
  for (const auto& [server, heard] : figures_) state += ' ' + std::to_string(heard.version);
  for (const std::string& server : gone_) state += ' ' + server;
  return std::hash<std::string>()(state);
}

std::set<std::string> Directory::builders() const {
  std::set<std::string> servers;
  const std::scoped_lock lock(mutex_);
  for (const auto& [server, ids] : built_) servers.insert(server);
  return servers;
}

std::set<std::string> Directory::built_by(const std::string& server) const {
  const std::scoped_lock lock(mutex_);
  const auto found = built_.find(server);
  return found == built_.end() ? std::set<std::string>() : found->second;
}

std::set<std::string> Directory::gone() const {
  const std::scoped_lock lock(mutex_);
  return gone_;
}

void Directory::set_gone(std::set<std::string> servers) {
  const std::scoped_lock lock(mutex_);
  gone_ = std::move(servers);
}

void Directory::take_figures(wire::Figures figures) {
  Heard heard{figures.version()};
  for (pb::RecordingInfo& info : *figures.mutable_recordings()) heard.by_id[info.id()].Swap(&info);
  const std::scoped_lock lock(mutex_);
  std::swap(figures_[figures.server()], heard);
}

wire::Entry Directory::read(const std::string& id) { return entry_from(id, bucket_.read(entry_prefix + id)); }

std::uint64_t Directory::edit(const std::string& id, const Change& change) {
  return bucket_.edit(entry_prefix + id, [&](std::string& value) {
    wire::Entry entry = entry_from(id, value);
    if (!change(entry)) return false;
    value = entry.has_info() ? entry.SerializeAsString() : std::string();
    return true;
  });
}

}  // namespace statescope::cluster
