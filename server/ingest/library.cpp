#include "server/ingest/library.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "server/ingest/lease.hpp"
#include "server/ingest/recovery.hpp"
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

void expect_writable(Access access, const fs::path& path) {
  if (access == Access::write) return;
  throw Error::conflict(path.string() +
                        " was opened for reading, and is never changed; upload it to a server");
}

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
  expect_writable(item.access, item.path);
  const auto recording = open(item);
  lock.unlock();
  recording->add_note(note);
  changes_.announce();
}

pb::RecordingInfo Library::set_pinned(std::string_view id, bool pinned) {
  const std::scoped_lock lock(mutex_);
  Item& item = item_for(id);
  expect_writable(item.access, item.path);
  Folder::set_pinned(item.path, pinned);
  item.info.set_pinned(pinned);
  if (const auto recording = item.recording.lock()) recording->set_pinned(pinned);
  announce();
  return item.info;
}

std::vector<Library::Stored> Library::stored() {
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

Library::Removed Library::remove(std::string_view id) {
  expect_named(id);
  std::unique_lock lock(mutex_);
  // One that is being closed is free in a moment.
  released_.wait(lock, [&] { return !item_for(id).evict || !item_for(id).close_at; });
  Item& item = item_for(id);
  expect_writable(item.access, item.path);
  expect_removable(item.info, item.evict != nullptr);
  Removed removed{item.info};
  try {
    removed.identity = open(item)->view().identity();
  } catch (const Error& unreadable) {
    spdlog::warn("removing a recording that cannot be read: {}", unreadable.what());
  }
  forget_open(item);
  store::remove_file(item.path);
  if (fs::exists(item.path))
    throw Error::conflict("cannot remove " + item.path.string() + "; check its permissions");
  items_.erase(removed.info.id());
  announce();
  return removed;
}

pb::RecordingInfo Library::adopt(const Draft& upload) {
  if (is_stream(upload.path())) {
    const Draft built(folder().path());
    build_from_stream(upload.path(), "the uploaded file", built.path(),
                      [this] { disk_.expect_room_to_keep(model::max_message_bytes); });
    return adopt(built);
  }
  const auto [nonce, info, notes] = [&] {
    const auto sent = Recording::open(upload.path(), Access::read, "the uploaded file");
    return std::tuple(sent->nonce(), sent->info(), sent->view().notes().size());
  }();
  const std::scoped_lock lock(mutex_);
  if (const auto same = items_.find(info.id()); same != items_.end()) {
    const auto known = open(same->second);
    if (known->nonce() == nonce && known->info().position() == info.position() &&
        known->view().notes().size() == notes) {
      return known->info();
    }
  }
  const fs::path path = folder().file_of(free_id(info.id()));
  if (fs::exists(path)) throw Error::conflict(path.string() + " is in the way; move it, and upload again");
  fs::rename(upload.path(), path);
  Item& item = add(path, Access::write);
  if (!item.info.has_ended()) item.close_at = Clock::now();
  released_.notify_all();
  announce();
  return item.info;
}

std::unique_ptr<Lease> Library::lease(pb::Hello hello, std::function<void()> evict,
                                      const std::string& owner) {
  check_hello(hello);
  hello.set_key(owner);
  const std::string& id = hello.recording();
  const fs::path path = folder().file_of(id);
  disk_.expect_room();
  // Making a file waits for the disk, and hundreds of games may arrive at once, so that takes no lock.
  const Draft draft(folder().path());
  std::optional<pb::RecordingInfo> fresh;
  if (!fs::exists(path)) fresh = Builder(draft.path(), hello).writer().recording()->info();

  std::unique_lock lock(mutex_);
  const auto has_path = [&](const auto& row) { return row.second.path == path; };
  // A full or failing disk may have kept it from opening before.
  if (!items_.contains(id) && fs::exists(path) && std::ranges::none_of(items_, has_path)) {
    add(path, Access::write).close_at = Clock::now() + grace_;
    released_.notify_all();
    announce();
  }
  for (auto known = items_.find(id); known != items_.end(); known = items_.find(id)) {
    if (known->second.info.game() != hello.game() || known->second.access == Access::read ||
        (!owner.empty() && open(known->second)->owner() != owner)) {
      throw anothers_recording();
    }
    if (!known->second.evict) break;
    known->second.evict();
    released_.wait(lock);
  }
  if (!items_.contains(id)) {
    if (!fresh || fs::exists(path))
      throw Error::conflict("cannot make the file " + path.filename().string() + " now");
    fs::rename(draft.path(), path);
    items_[id] = {.path = path, .info = *fresh};
  }
  Item& item = items_[id];
  item.evict = std::move(evict);
  item.close_at.reset();
  try {
    if (!item.builder) {
      const auto recording = open(item);
      lock.unlock();
      item.builder = std::make_unique<Builder>(recording);
      lock.lock();
    }
  } catch (const std::exception&) {
    if (!lock) lock.lock();
    forget_open(item);
    item.evict = nullptr;
    item.close_at = Clock::now() + grace_;
    released_.notify_all();
    announce();
    throw;
  }
  item.builder->writer().recording()->set_live(true);
  ++live_;
  announce();
  return std::make_unique<Lease>(*this, item);
}

void Library::install(const Draft& built, const std::string& id) {
  pb::RecordingInfo info = Recording::open(built.path(), Access::write)->info();
  info.set_id(id);
  const std::scoped_lock lock(mutex_);
  fs::rename(built.path(), folder().file_of(id));
  Item& item = items_[id] = {.path = folder().file_of(id), .info = info};
  if (!info.has_ended()) item.close_at = Clock::now() + grace_;
  released_.notify_all();
  announce();
}

void Library::surrender(const std::string& id) {
  std::unique_lock lock(mutex_);
  for (auto known = items_.find(id); known != items_.end(); known = items_.find(id)) {
    if (known->second.evict) {
      known->second.evict();
      released_.wait(lock);
      continue;
    }
    forget_open(known->second);
    store::remove_file(known->second.path);
    items_.erase(known);
  }
  announce();
}

void Library::close_when_due(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    Item* next = nullptr;
    for (auto& [id, item] : items_) {
      if (item.close_at && (next == nullptr || *item.close_at < *next->close_at)) next = &item;
    }
    const Clock::time_point due = next == nullptr ? Clock::time_point::max() : *next->close_at;
    if (next != nullptr && due <= Clock::now()) {
      close(*next, lock);
    } else {
      released_.wait_until(lock, stop, due, [&, seen = version()] { return version() != seen; });
    }
  }
}

void Library::close(Item& item, std::unique_lock<std::mutex>& lock) {
  item.evict = [] {};
  std::optional<Clock::time_point> again;
  try {
    const auto recording = open(item);
    lock.unlock();
    if (!item.builder) item.builder = std::make_unique<Builder>(recording);
    item.builder->close();
    lock.lock();
    item.refresh(recording->info());
    item.builder.reset();
    spdlog::info("closed recording {}, whose game left without a goodbye", item.info.id());
  } catch (const std::exception& failure) {
    if (!lock) lock.lock();
    forget_open(item);
    if (is_disk_failure(failure)) {
      disk_.failed(failure.what());
      again = Clock::now() + std::chrono::seconds(2);
    } else {
      spdlog::error("cannot close recording {}: {}", item.info.id(), failure.what());
    }
  }
  item.evict = nullptr;
  item.close_at = again;
  released_.notify_all();
  announce();
}

}  // namespace statescope::ingest
