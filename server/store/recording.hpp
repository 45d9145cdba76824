// An open recording, shared by its writer and its views.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "server/store/head.hpp"
#include "server/store/intact.hpp"
#include "server/store/recent.hpp"
#include "server/store/view.hpp"

namespace statescope::store {

// Counts up through the process, from the time of its start, so that no two moments share a number.
[[nodiscard]] std::uint64_t next_version();

// Safe from any thread. Calls that read or write the file throw Error if it fails.
class Recording : public std::enable_shared_from_this<Recording> {
 public:
  // `hello` is a Hello message. Replaces any file at `path`.
  [[nodiscard]] static std::shared_ptr<Recording> create(const std::filesystem::path& path,
                                                         std::string_view hello);
  // `name` is what messages call the file; by default, its path.
  [[nodiscard]] static std::shared_ptr<Recording> open(const std::filesystem::path& path, Access access,
                                                       const std::string& name = {});

  [[nodiscard]] View view();
  [[nodiscard]] std::uint64_t version() const;
  [[nodiscard]] pb::RecordingInfo info() const;
  [[nodiscard]] Summary summary() const;
  // The same for copies of one file.
  [[nodiscard]] std::uint64_t nonce() const noexcept { return nonce_; }
  // Who may resume it. The file has this in place of its Hello's key.
  [[nodiscard]] const std::string& owner() const noexcept { return owner_; }
  // Every record before this position is in the file.
  [[nodiscard]] Position committed() { return file_.header().summary.position; }

  // Lists it under another id. Only before it is shared between threads.
  void set_id(const std::string& id) { about_.set_id(id); }
  void set_live(bool live);
  void set_pinned(bool pinned);
  void add_note(const Note& note);
  // Writes all that is committed as a closed recording.
  void copy_to(const std::filesystem::path& path, const std::stop_token& stop) { file_.copy_to(path, stop); }

 private:
  friend class View;
  friend class Writer;
  enum class Health : std::uint8_t { unread, intact, damaged };

  Recording(const std::filesystem::path& path, Access access, const std::string& name);
  void load();
  void load_catalog();
  void load_tail(const Summary& saved, const Entry& last);
  [[nodiscard]] pb::RecordingInfo info_at(const Head& head) const;

  // Of a final block.
  [[nodiscard]] Entry entry(std::size_t number);
  // Each is null if the part is damaged.
  [[nodiscard]] std::shared_ptr<const model::Records> records(const Entry& entry,
                                                              const model::Catalog& catalog, Keep keep);
  [[nodiscard]] std::shared_ptr<const model::Machines> keyframe(const Entry& entry,
                                                                const model::Catalog& catalog);
  [[nodiscard]] std::shared_ptr<const LifeChanges> lives(const Entry& entry, const model::Catalog& catalog);
  [[nodiscard]] Health health(std::size_t block) const;
  [[nodiscard]] bool any_damage() const;
  [[nodiscard]] std::shared_ptr<Follower> follower() const;
  [[nodiscard]] std::shared_ptr<const model::Machines> last_replayed() const;
  void set_last_replayed(const model::Machines& states);

  template <class Change>
  void change(Change change) {
    const std::scoped_lock lock(mutex_);
    change(head_);
    published_.reset();
    head_.version = next_version();
  }

  File file_;
  // What the Hello said.
  pb::RecordingInfo about_;
  std::string owner_;
  std::uint64_t nonce_ = 0;
  std::string identity_;
  // What more definitions may take.
  std::size_t catalog_room_ = max_catalog_bytes;
  // The block that stands for a damaged tail. Only a writer adds it to the directory.
  std::optional<Entry> lost_tail_;
  bool lost_tail_saved_ = false;
  bool opened_empty_ = false;

  // Guards all below but the caches. The writer reads what only it changes without it.
  mutable std::mutex mutex_;
  Head head_;
  // A copy of the head, made for the first view of a version.
  std::shared_ptr<const Head> published_;
  // For the blocks that the file had when it was opened. Later ones were written from memory.
  std::vector<Health> health_;
  bool any_damage_ = false;
  std::weak_ptr<Follower> follower_;
  std::shared_ptr<const model::Machines> last_replayed_;

  // Rows of the directory, each at its number modulo a limit. A row that ends at 0 is none.
  std::mutex entries_mutex_;
  std::vector<Entry> entries_;
  // Tells its blocks from those of other recordings, in the cache that they share.
  const std::uint64_t serial_ = next_version();
  Recent<PartId, model::Machines> keyframes_{2};
  Recent<PartId, LifeChanges> lives_{4};
};

}  // namespace statescope::store
