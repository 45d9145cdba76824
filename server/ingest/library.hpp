// All the recordings that a server knows, and who may write to each.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "server/changes.hpp"
#include "server/ingest/builder.hpp"
#include "server/ingest/disk.hpp"
#include "server/ingest/folder.hpp"

namespace statescope::ingest {

// Safe from any thread, but its calls may wait for the disk. They throw Error.
class Library {
  struct Item;

 public:
  // A connected game's sole right to write to its recording. When it ends, the grace period starts.
  class Lease {
   public:
    Lease(Library& library, Item& item) : library_(library), item_(item) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    // Until `close` or `abandon`.
    [[nodiscard]] Builder& builder() const;
    void close();
    // After the disk has failed: goes back to the last commit.
    void abandon();

   private:
    void release();

    Library& library_;
    Item& item_;
    bool held_ = true;
  };

  struct Removed {
    pb::RecordingInfo info;
    // View::identity, or empty if the file could no longer be read.
    std::string identity;
  };

  // What retention goes by.
  struct Stored {
    std::string id;
    std::uint64_t bytes = 0;
    std::chrono::duration<double> age{};
    // Pinned, live, or waiting for its game to return.
    bool spared = false;
  };

  // With no `folder` nothing can be recorded. `files` are only read.
  Library(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
          Clock::duration grace, Changes& changes, std::optional<std::uint64_t> keep_free = {});
  // Every lease has ended by now.
  ~Library();

  // Newest first.
  [[nodiscard]] std::vector<pb::RecordingInfo> list();
  // Changes with the list, but for its counts and times only at commits.
  [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
  void announce();
  // After a commit. With many games, the list's version then waits for the next `announce_totals`.
  void announce_commit(std::string_view id);
  void announce_totals();
  [[nodiscard]] std::size_t live_count() const noexcept { return live_; }

  // `id` is an id or the start of one; empty means the newest.
  [[nodiscard]] std::shared_ptr<store::Recording> find(std::string_view id);
  // Starts or resumes the recording. If another connection has it, as one that died unnoticed does, its
  // `evict` is called and its lease awaited. Also throws model::Malformed and NoRoom. A caller that gives an
  // `owner` resumes only what was started with the same.
  [[nodiscard]] std::unique_ptr<Lease> lease(pb::Hello hello, std::function<void()> evict,
                                             const std::string& owner = {});
  void add_note(std::string_view id, const store::Note& note);
  pb::RecordingInfo set_pinned(std::string_view id, bool pinned);
  Removed remove(std::string_view id);
  [[nodiscard]] std::vector<Stored> stored();

  // That of `draft_folder`.
  [[nodiscard]] Disk& disk() noexcept { return disk_; }
  // Disk::trouble, if the server records at all.
  [[nodiscard]] std::string trouble() { return folder_ ? disk_.trouble() : std::string(); }

  // Where to put a Draft.
  [[nodiscard]] std::filesystem::path draft_folder() const;
  // Takes in an uploaded file, unless the same is already there.
  pb::RecordingInfo adopt(const Draft& upload);

 private:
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
