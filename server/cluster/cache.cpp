#include "server/cluster/cache.hpp"

#include "server/cluster/chunks.hpp"
#include "server/query/cache.hpp"
#include "server/store/file_check.hpp"

namespace statescope::cluster {
namespace {

constexpr std::size_t cached_open = 4;
// A file larger than the whole bound stays for so long after each use, or each query would fetch it again.
constexpr auto oversize_lifetime = 1min;

}  // namespace

Cache::Cache(Streams& streams, ingest::Disk& disk, std::filesystem::path folder, std::uint64_t max_bytes)
    : streams_(streams), disk_(disk), folder_(std::move(folder)), max_bytes_(max_bytes) {}

std::filesystem::path Cache::path_of(const std::string& subject) const {
  return folder_ / (std::filesystem::path(subject).filename().string() + ".cached");
}

std::shared_ptr<store::Recording> Cache::open(const wire::Entry& entry) {
  const std::string& subject = entry.file().subject();
  std::unique_lock lock(mutex_);
  fetched_.wait(lock, [&] { return !fetching_.contains(subject); });
  if (!items_.contains(subject)) fetch(entry, lock);
  const auto found = items_.find(subject);
  Item& item = found->second;
  item.used = Clock::now();
  auto recording = item.recording.lock();
  if (!recording) {
    try {
      recording = store::Recording::open(path_of(subject), store::Access::write, "recording " + item.id);
    } catch (const std::exception&) {
      evict(found);
      throw;
    }
    recording->set_id(item.id);
    item.recording = recording;
    item.identity = recording->view().identity();
  }
  std::erase(recent_, recording);
  recent_.push_front(recording);
  if (recent_.size() > cached_open) recent_.pop_back();
  return recording;
}

void Cache::fetch(const wire::Entry& entry, std::unique_lock<std::mutex>& lock) {
  const wire::Entry::File& file = entry.file();
  shrink_to(max_bytes_ - std::min(max_bytes_, file.bytes()), Clock::time_point::max());
  try {
    disk_.expect_room_to_keep(file.bytes());
  } catch (const Error&) {
    shrink_to(0, Clock::time_point::max());
  }
  const ingest::Draft draft(folder_);
  fetching_.insert(file.subject());
  lock.unlock();
  std::exception_ptr failure;
  try {
    disk_.make_copy(file.bytes(), [&] { download_chunks(streams_, file, draft.path()); });
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  lock.lock();
  fetching_.erase(file.subject());
  fetched_.notify_all();
  if (failure) std::rethrow_exception(failure);
  ++fetches_;
  insert(entry.info().id(), file, draft);
}

void Cache::keep(const std::string& id, const wire::Entry::File& file, const ingest::Draft& draft) {
  const std::scoped_lock lock(mutex_);
  if (file.bytes() <= max_bytes_) insert(id, file, draft);
}

void Cache::insert(const std::string& id, const wire::Entry::File& file, const ingest::Draft& draft) {
  if (items_.contains(file.subject())) return;
  shrink_to(max_bytes_ - std::min(max_bytes_, file.bytes()), Clock::time_point::max());
  std::filesystem::rename(draft.path(), path_of(file.subject()));
  items_[file.subject()] = {id, file.bytes(), Clock::now()};
  bytes_ += file.bytes();
}

void Cache::trim(const std::function<bool(const std::string&, const std::string&)>& is_named) {
  const bool disk_is_short = !disk_.trouble().empty();
  const std::scoped_lock lock(mutex_);
  for (auto item = items_.begin(); item != items_.end();)
    item = is_named(item->second.id, item->first) ? std::next(item) : evict(item);
  shrink_to(max_bytes_, Clock::now() - oversize_lifetime);
  // Games come before copies.
  if (disk_is_short) shrink_to(0, Clock::now() - 5s);
}

void Cache::shrink_to(std::uint64_t bytes, Clock::time_point unused_since) {
  while (bytes_ > bytes) {
    const auto oldest = std::ranges::min_element(items_, {}, [](const auto& row) { return row.second.used; });
    if (oldest->second.used >= unused_since) return;
    evict(oldest);
  }
}

Cache::Items::iterator Cache::evict(Items::iterator item) {
  std::erase(recent_, item->second.recording.lock());
  store::remove_file(path_of(item->first));
  if (!item->second.identity.empty()) query::forget(item->second.identity);
  bytes_ -= item->second.bytes;
  return items_.erase(item);
}

}  // namespace statescope::cluster
