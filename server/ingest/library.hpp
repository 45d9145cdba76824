// The recordings in a server's own folder, and who may write to each.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "server/changes.hpp"
#include "server/ingest/archive.hpp"
#include "server/ingest/disk.hpp"

namespace statescope::ingest {

class Library final : public Archive {
 public:
  // With no `folder` nothing can be recorded. `files` are only read.
  Library(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
          Clock::duration grace, Changes& changes, std::optional<std::uint64_t> keep_free = {});
  // Every lease has ended by now.
  ~Library() override;

  [[nodiscard]] std::vector<pb::RecordingInfo> list() override;
  [[nodiscard]] std::uint64_t version() override { return version_; }
  // Disk::trouble, if the server records at all.
  [[nodiscard]] std::string trouble() override { return folder_ ? disk_.trouble() : std::string(); }
  [[nodiscard]] std::vector<Stored> up_for_retention() override;
  [[nodiscard]] std::shared_ptr<store::Recording> find(std::string_view id) override;
  [[nodiscard]] std::string identify(std::string_view id) override;
  [[nodiscard]] std::unique_ptr<Lease> lease(pb::Hello hello, std::function<void()> evict,
                                             const std::string& owner = {}) override;
  pb::RecordingInfo adopt(const Draft& upload) override;
  void add_note(std::string_view id, const store::Note& note) override;
  pb::RecordingInfo set_pinned(std::string_view id, bool pinned) override;
  Removed remove(std::string_view id) override;

  void announce();
  // After a commit. With many games, the list's version then waits for the next `announce_totals`.
  void announce_commit(std::string_view id);
  void announce_totals();
  [[nodiscard]] std::size_t live_count() const noexcept { return live_; }

  // That of `draft_folder`.
  [[nodiscard]] Disk& disk() noexcept { return disk_; }
  // Where to put a Draft.
  [[nodiscard]] std::filesystem::path draft_folder() const;

  // Writes a closed copy, once all that has arrived so far is committed.
  void copy_whole(store::Recording& recording, const Draft& copy, const std::stop_token& stop);

  // For a recording that this server takes over from another. Unless it has ended, its grace period starts.
  void install(const Draft& built, const std::string& id);
  // For one that it gives up: cuts its game off, and deletes its file.
  void surrender(const std::string& id);

 private:
  friend class Lease;

  struct Item {
    std::filesystem::path path;
    store::Access access = store::Access::write;
    // As it was when last read; an open recording knows better.
    pb::RecordingInfo info;
    std::weak_ptr<store::Recording> recording;
    std::unique_ptr<Builder> builder;
    // Set while one thread has the builder to itself.
    std::function<void()> evict;
    // When to give up on its game.
    std::optional<Clock::time_point> close_at;
    // It was so old at that moment. From then on the steady clock counts, so a jump of the wall clock under a
    // running server deletes nothing.
    std::chrono::duration<double> age{};
    Clock::time_point aged_at = Clock::now();

    // Keeps what the recording's file does not know.
    void refresh(pb::RecordingInfo fresh);
    void expect_writable() const;
  };

  [[nodiscard]] const Folder& folder() const;
  [[nodiscard]] std::string free_id(const std::string& wanted) const;
  Item& add(const std::filesystem::path& path, store::Access access);
  [[nodiscard]] Item& item_for(std::string_view id);
  [[nodiscard]] std::shared_ptr<store::Recording> open(Item& item);
  void forget_open(Item& item);
  void close_when_due(const std::stop_token& stop);
  void close(Item& item, std::unique_lock<std::mutex>& lock);

  std::optional<Folder> folder_;
  Clock::duration grace_;
  Changes& changes_;
  std::atomic<std::uint64_t> version_;
  std::atomic<std::size_t> live_ = 0;
  std::atomic<bool> totals_changed_ = false;
  Disk disk_;

  std::mutex mutex_;
  std::condition_variable_any released_;
  std::map<std::string, Item, std::less<>> items_;
  // Keeps the last few open, with their caches.
  std::deque<std::shared_ptr<store::Recording>> recent_;
  std::jthread closer_;
};

}  // namespace statescope::ingest
