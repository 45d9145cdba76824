#include "server/ingest/lease.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "server/ingest/rules.hpp"
#include "server/store/recording.hpp"
#include "trace/game_clock.hpp"

namespace statescope::ingest {

std::unique_ptr<Lease> Library::lease(pb::Hello hello, std::function<void()> evict,
                                      const std::string& owner) {
  check_hello(hello);
  hello.set_key(owner);
  const std::string& id = hello.recording();
  const std::filesystem::path path = folder().file_of(id);
  disk_.expect_room();
  // Making a file waits for the disk, and hundreds of games may arrive at once, so that takes no lock.
  const Draft draft(folder().path());
  std::optional<pb::RecordingInfo> fresh;
  if (!std::filesystem::exists(path)) fresh = Builder(draft.path(), hello).writer().recording()->info();

  std::unique_lock lock(mutex_);
  const auto has_path = [&](const auto& row) { return row.second.path == path; };
  // A full or failing disk may have kept it from opening before.
  if (!items_.contains(id) && std::filesystem::exists(path) && std::ranges::none_of(items_, has_path)) {
    add(path, store::Access::write).close_at = Clock::now() + grace_;
    released_.notify_all();
    announce();
  }
  for (auto known = items_.find(id); known != items_.end(); known = items_.find(id)) {
    if (known->second.info.game() != hello.game() || known->second.access == store::Access::read ||
        (!owner.empty() && open(known->second)->owner() != owner)) {
      throw anothers_recording();
    }
    if (!known->second.evict) break;
    known->second.evict();
    released_.wait(lock);
  }
  if (!items_.contains(id)) {
    if (!fresh || std::filesystem::exists(path))
      throw Error::conflict("cannot make the file " + path.filename().string() + " now");
    std::filesystem::rename(draft.path(), path);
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

const pb::GameMessage& Lease::take(std::string_view message) {
  const Micros arrived = trace::wall_now();
  const pb::GameMessage& taken = builder().take(message, arrived);
  if (journal_) journal_->add(taken, message, arrived);
  return taken;
}

void Lease::replicate() {
  if (journal_) journal_->flush(!builder().writer().dirty());
}

void Lease::expect_usable() {
  library_.disk().expect_room();
  if (journal_) journal_->expect_usable();
}

void Lease::close() {
  if (journal_) journal_->flush(false);
  item_.builder->close();
  if (journal_) journal_->closed();
  const std::scoped_lock lock(library_.mutex_);
  item_.refresh(item_.builder->writer().recording()->info());
  item_.builder.reset();
  release();
}

void Lease::abandon() {
  const std::scoped_lock lock(library_.mutex_);
  if (!held_) return;
  if (journal_) journal_->abandoned();
  item_.builder->writer().recording()->set_live(false);
  item_.info.set_live(false);
  library_.forget_open(item_);
  item_.close_at = Clock::now() + library_.grace_;
  release();
}

Lease::~Lease() {
  const std::scoped_lock lock(library_.mutex_);
  if (!held_) return;
  item_.builder->writer().recording()->set_live(false);
  item_.refresh(item_.builder->writer().recording()->info());
  item_.close_at = Clock::now() + library_.grace_;
  release();
}

void Lease::release() {
  held_ = false;
  --library_.live_;
  item_.evict = nullptr;
  item_.age = {};
  item_.aged_at = Clock::now();
  library_.released_.notify_all();
  library_.announce();
}

}  // namespace statescope::ingest
