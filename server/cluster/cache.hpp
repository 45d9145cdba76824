// Local copies of the files in NATS. All can be fetched again, so the longest unused make room.
#pragma once

#include <deque>
#include <set>

#include "server/cluster/streams.hpp"
#include "server/ingest/disk.hpp"
#include "server/store/recording.hpp"

namespace statescope::cluster {

// Safe from any thread. A file that is deleted while it is open stays readable.
class Cache {
 public:
  Cache(Streams& streams, ingest::Disk& disk, std::filesystem::path folder, std::uint64_t max_bytes);

  // The entry's file, fetched if need be. Throws Error.
  [[nodiscard]] std::shared_ptr<store::Recording> open(const wire::Entry& entry);
  // Takes a file that has just been uploaded.
  void keep(const std::string& id, const wire::Entry::File& file, const ingest::Draft& draft);
  // Deletes the files that their entries no longer name, and those past the bound.
  void trim(const std::function<bool(const std::string& id, const std::string& subject)>& is_named);

  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] std::uint64_t fetches() const noexcept { return fetches_; }

 private:
  struct Item {
    std::string id;
    std::uint64_t bytes = 0;
    Clock::time_point used;
    std::weak_ptr<store::Recording> recording;
    // View::identity, once it has been opened.
    std::string identity;
  };
  using Items = std::map<std::string, Item>;

  [[nodiscard]] std::filesystem::path path_of(const std::string& subject) const;
  void fetch(const wire::Entry& entry, std::unique_lock<std::mutex>& lock);
  void insert(const std::string& id, const wire::Entry::File& file, const ingest::Draft& draft);
  // The longest unused first, of those last used before that time.
  void shrink_to(std::uint64_t bytes, Clock::time_point unused_since);
  Items::iterator evict(Items::iterator item);

  Streams& streams_;
  ingest::Disk& disk_;
  const std::filesystem::path folder_;
  const std::uint64_t max_bytes_;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> fetches_ = 0;

  std::mutex mutex_;
  std::condition_variable fetched_;
  // Each by subject.
  Items items_;
  std::set<std::string> fetching_;
  // Keeps the last few open, with their caches.
  std::deque<std::shared_ptr<store::Recording>> recent_;
};

}  // namespace statescope::cluster
