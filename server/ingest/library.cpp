#include "server/ingest/library.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "server/ingest/rules.hpp"
#include "server/store/file_check.hpp"
#include "server/store/recording.hpp"

namespace statescope::ingest {
namespace {

namespace fs = std::filesystem;
using store::Access;
using store::Recording;

constexpr std::size_t kept_open = 4;
constexpr std::size_t few_games = 16;

}  // namespace

Library::Library(const fs::path& folder, const std::vector<fs::path>& files, Clock::duration grace,
                 Changes& changes, std::optional<std::uint64_t> keep_free)
    : grace_(grace),
      changes_(changes),
      version_(store::next_version()),
      disk_(folder.empty() ? fs::temp_directory_path() : folder, keep_free, [this] { announce(); }) {
  if (!folder.empty()) {
    for (const fs::path& path : folder_.emplace(folder).recordings()) {
      try {
        Item& item = add(path, Access::write);
        if (!item.info.has_ended() || store::check_file(path, path.string()) != store::Journal::closed) {
          item.close_at = Clock::now() + grace_;
        }
      } catch (const std::exception& failure) {
        spdlog::warn("skipped a file: {}", failure.what());
      }
    }
  }
  for (const fs::path& path : files) add(path, Access::read);
  closer_ = std::jthread([this](const std::stop_token& stop) { close_when_due(stop); });
}

Library::~Library() {
  closer_ = {};
  std::unique_lock lock(mutex_);
  for (auto& [id, item] : items_) {
    if (item.close_at) close(item, lock);
  }
}

const Folder& Library::folder() const {
  if (!folder_) throw Error::conflict("this server only shows files; start one with: statescope serve");
  return *folder_;
}

fs::path Library::draft_folder() const { return folder_ ? folder_->path() : fs::temp_directory_path(); }

std::string Library::free_id(const std::string& wanted) const {
  return ingest::free_id(wanted, [this](const std::string& id) { return items_.contains(id); });
}

Library::Item& Library::add(const fs::path& path, Access access) {
  pb::RecordingInfo info = Recording::open(path, access)->info();
  const std::string stem = path.stem().string();
  info.set_id(free_id(is_recording_id(stem) && stem.starts_with(info.id().substr(0, 56)) ? stem : info.id()));
  info.set_pinned(access == Access::write && Folder::is_pinned(path));
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(path);
  return items_[info.id()] = {.path = path, .access = access, .info = info, .age = age};
}

void Library::Item::refresh(pb::RecordingInfo fresh) {
  fresh.set_pinned(info.pinned());
  info = std::move(fresh);
}

void Library::Item::expect_writable() const {
  if (access == Access::write) return;
  throw Error::conflict(path.string() +
                        " was opened for reading, and is never changed; upload it to a server");
}

void Library::announce() {
  version_ = store::next_version();
  changes_.announce();
}

void Library::announce_commit(std::string_view id) {
  changes_.announce(id);
  totals_changed_ = true;
  if (live_ <= few_games) announce_totals();
}

void Library::announce_totals() {
  if (!totals_changed_.exchange(false)) return;
  version_ = store::next_version();
  changes_.announce(Changes::totals);
}

std::vector<pb::RecordingInfo> Library::list() {
  std::vector<pb::RecordingInfo> infos;
  const std::scoped_lock lock(mutex_);
  for (auto& [id, item] : items_) {
    if (const auto recording = item.recording.lock()) item.refresh(recording->info());
    infos.push_back(item.info);
  }
  std::ranges::sort(infos, newer);
  return infos;
}

Library::Item& Library::item_for(std::string_view typed) {
  return pick(items_, typed, [](const Item& item) -> auto& { return item.info; });
}

std::shared_ptr<Recording> Library::open(Item& item) {
  auto recording = item.recording.lock();
  if (!recording) {
    recording = Recording::open(item.path, item.access);
    recording->set_id(item.info.id());
    recording->set_pinned(item.info.pinned());
    item.recording = recording;
  }
  std::erase(recent_, recording);
  recent_.push_front(recording);
  if (recent_.size() > kept_open) recent_.pop_back();
  return recording;
}

void Library::forget_open(Item& item) {
  std::erase(recent_, item.recording.lock());
  item.builder.reset();
  item.recording.reset();
}

std::shared_ptr<Recording> Library::find(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  return open(item_for(id));
}

std::string Library::identify(std::string_view id) {
  const std::scoped_lock lock(mutex_);
  return item_for(id).info.id();
}

void Library::add_note(std::string_view id, const store::Note& note) {
  std::unique_lock lock(mutex_);
  Item& item = item_for(id);
  item.expect_writable();
  const auto recording = open(item);
  lock.unlock();
  recording->add_note(note);
  changes_.announce();
}

pb::RecordingInfo Library::set_pinned(std::string_view id, bool pinned) {
  const std::scoped_lock lock(mutex_);
  Item& item = item_for(id);
  item.expect_writable();
  Folder::set_pinned(item.path, pinned);
  item.info.set_pinned(pinned);
  if (const auto recording = item.recording.lock()) recording->set_pinned(pinned);
  announce();
  return item.info;
}

std::vector<Library::Stored> Library::up_for_retention() {
  std::vector<Stored> all;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto& [id, item] : items_) {
    if (const auto recording = item.recording.lock()) item.refresh(recording->info());
    // A live one counts as older than any that has ended, which leaves the newest of those the last.
    const bool in_use = item.evict || item.close_at;
    using Seconds = std::chrono::duration<double>;
    const Seconds age = in_use ? Seconds::max() : item.age + Seconds(now - item.aged_at);
    if (item.access == Access::write)
      all.push_back({id, item.info.bytes(), age, in_use || item.info.pinned()});
  }
  return all;
}

}  // namespace statescope::ingest
