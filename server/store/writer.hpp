// Appends to a recording: the tail, blocks, keyframes and gaps.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/machines.hpp"
#include "server/store/file.hpp"

namespace statescope::store {

class Recording;
struct Head;

struct Sizes {
  // The tail becomes a block after the batch that brings it to this many records.
  std::uint32_t block_records = 65'536;
  // A keyframe follows the block that brings the records since the last one to the larger of these.
  std::uint64_t keyframe_records = 262'144;
  std::uint64_t keyframe_records_a_machine = 32;
};

// A recording has at most one, used by one thread at a time. Views see each change at once. A call that
// throws Error leaves the file as it was at the last commit, and the writer of no use.
class Writer {
 public:
  explicit Writer(std::shared_ptr<Recording> recording, Sizes sizes = {});

  [[nodiscard]] const std::shared_ptr<Recording>& recording() const noexcept { return recording_; }
  [[nodiscard]] const model::Catalog& catalog() const;
  [[nodiscard]] const model::Machines& states() const;
  [[nodiscard]] const Summary& summary() const;
  // Every record before this position is in the file.
  [[nodiscard]] Position committed() const noexcept { return committed_; }
  // Something other than the time has changed since the last commit.
  [[nodiscard]] bool dirty() const noexcept { return dirty_; }

  // Adds what is new in a Catalog message. Throws model::Malformed for a wrong one, which changes nothing.
  void extend_catalog(std::string_view definitions);
  // The records from `begin` on follow the last, and have passed Machines::check.
  void append(const model::Records& records, std::uint32_t begin);
  // Makes a gap of all records up to these states. A clip's first block is `left_out`, and not counted as
  // dropped; the states' count of transitions must then leave it out too.
  void skip_to(model::Machines after, bool left_out = false);
  // The game sends records by name.
  void mark_by_name();
  // Views see it once the file is closed.
  void mark_clean_end() noexcept { clean_end_ = true; }
  // Throws model::Malformed after a clean end.
  void expect_not_ended() const;

  void commit();
  // Commits, and leaves a single file. Without a clean end, the recording ends as "abrupt".
  void close();

 private:
  void seal(bool with_keyframe, const Summary& summary);
  void start_tail(Head& head) const;
  void save(const Summary& summary, const std::function<void()>& add_rows);
  [[nodiscard]] PartId save_keyframe(model::Machines states);

  std::shared_ptr<Recording> recording_;
  const Head& head_;
  File& file_;
  Sizes sizes_;
  Position committed_ = 0;
  bool dirty_ = false;
  bool clean_end_ = false;
  std::vector<std::string> unsaved_definitions_;
  Position keyframe_position_ = 0;
  // The last keyframe's pages of facts and where they are stored, so that the next can share them.
  std::vector<std::shared_ptr<const model::Machines::Page>> pages_;
  std::vector<PartId> page_parts_;
};

}  // namespace statescope::store
