// Whole files that come into the library or leave it.
#include <spdlog/spdlog.h>

#include "model/limits.hpp"
#include "server/ingest/library.hpp"
#include "server/ingest/recovery.hpp"
#include "server/ingest/rules.hpp"
#include "server/store/file_check.hpp"
#include "server/store/recording.hpp"

namespace statescope::ingest {

Library::Removed Library::remove(std::string_view id) {
  expect_named(id);
  std::unique_lock lock(mutex_);
  // One that is being closed is free in a moment.
  released_.wait(lock, [&] { return !item_for(id).evict || !item_for(id).close_at; });
  Item& item = item_for(id);
  item.expect_writable();
  expect_removable(item.info, item.evict != nullptr);
  Removed removed{item.info};
  try {
    removed.identity = open(item)->view().identity();
  } catch (const Error& unreadable) {
    spdlog::warn("removing a recording that cannot be read: {}", unreadable.what());
  }
  forget_open(item);
  store::remove_file(item.path);
  if (std::filesystem::exists(item.path))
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
    const auto sent = store::Recording::open(upload.path(), store::Access::read, "the uploaded file");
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
  const std::filesystem::path path = folder().file_of(free_id(info.id()));
  if (std::filesystem::exists(path))
    throw Error::conflict(path.string() + " is in the way; move it, and upload again");
  std::filesystem::rename(upload.path(), path);
  Item& item = add(path, store::Access::write);
  if (!item.info.has_ended()) item.close_at = Clock::now();
  released_.notify_all();
  announce();
  return item.info;
}

void Library::install(const Draft& built, const std::string& id) {
  pb::RecordingInfo info = store::Recording::open(built.path(), store::Access::write)->info();
  info.set_id(id);
  const std::scoped_lock lock(mutex_);
  std::filesystem::rename(built.path(), folder().file_of(id));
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

void Library::copy_whole(store::Recording& recording, const Draft& copy, const std::stop_token& stop) {
  const pb::RecordingInfo info = recording.info();
  // Longer than a commit is put off with the most games.
  constexpr std::chrono::seconds patience(10);
  changes_.wait(
      stop, Clock::now() + patience, [&] { return recording.committed() >= info.position(); }, info.id());
  disk_.make_copy(info.bytes(), [&] { recording.copy_to(copy.path(), stop); });
}

}  // namespace statescope::ingest
