// Reads one recording as it was at one moment, whether it is live, closed or a file from elsewhere.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/machines.hpp"
#include "proto/pb.hpp"
#include "server/store/types.hpp"

namespace statescope::store {

class Follower;
class Recording;
struct Head;
struct Entry;
struct LifeChanges;

// Sees all that had arrived when it was made, committed or not, and nothing later. It holds no lock or
// transaction, so it may be kept for long. It is cheap to copy and safe to read from several threads.
// Any call throws Error if the file fails.
class View {
 public:
  View(std::shared_ptr<Recording> recording, std::shared_ptr<const Head> head);

  [[nodiscard]] pb::RecordingInfo info() const;
  // Differs between any two moments of any two recordings, and is never 0.
  [[nodiscard]] std::uint64_t version() const;
  // "NONCE-COPY", safe in a file name. Copies of a file share the first part, and the second tells apart its
  // path, size and time of change when opened. Final blocks with the same identity and number are the same.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] const model::Catalog& catalog() const;
  // The position of the next record, and the latest time and frame, which move on without records too.
  [[nodiscard]] Position end() const;
  [[nodiscard]] Micros time() const;
  [[nodiscard]] std::uint64_t frame() const;

  // A view of the same recording as it is now.
  [[nodiscard]] View newest() const;
  // The recording has one at most.
  void set_follower(std::weak_ptr<Follower> follower) const;

  [[nodiscard]] std::size_t block_count() const;
  // These never change. At most one more follows them: the tail, which is still growing.
  [[nodiscard]] std::size_t final_block_count() const;
  [[nodiscard]] Block block(std::size_t number) const;
  // The number of the block that holds this position; from end() on, block_count().
  [[nodiscard]] std::size_t block_at(Position position) const;
  // Null if the block is a gap. Every stamp has at least one record, and every step is in the catalog.
  [[nodiscard]] std::shared_ptr<const model::Records> records(std::size_t number,
                                                              Keep keep = Keep::yes) const;
  // Whether every record passed Machines::check in this process, as it was written, and no damage has shown.
  [[nodiscard]] bool checked() const;
  // The steps that occur in a block, by rising id, without decoding it. None if it was dropped.
  [[nodiscard]] std::vector<StepCount> step_counts(std::size_t number) const;

  // Just after the last record at or before this time; just before the first record of a higher frame.
  [[nodiscard]] Place after_time(Micros time) const;
  [[nodiscard]] Place after_frame(std::uint64_t frame) const;

  // The states just before a position, which is at most end(). Inside a gap, they are those at its
  // start, as their `position` shows. After a damaged block the machines are right, but each has no
  // leaf until its next transition or the next keyframe.
  [[nodiscard]] model::Machines states_before(Position position) const;
  // Those after the last record. With a writer or a tail, this copies nothing.
  [[nodiscard]] std::shared_ptr<const model::Machines> last_states() const;
  // As `states_before`, going on from states that this recording gave, where that is the shorter way. Says
  // whether it had to replay records.
  bool advance(model::Machines& states, Position position) const;

  [[nodiscard]] std::optional<Gap> gap_in(std::size_t block) const;
  // Those that overlap `first` up to `end`. Finding damage reads each block once for each opened file.
  [[nodiscard]] std::vector<Gap> gaps(Position first = 0, Position end = never) const;

  // In the order of their times.
  [[nodiscard]] std::vector<Note> notes() const;

  // Every machine, the latest to begin first, until `visit` returns false.
  void each_life(const std::function<bool(const Life&)>& visit) const;
  [[nodiscard]] std::optional<Life> life(MachineId id) const;

 private:
  [[nodiscard]] Entry entry(std::size_t number) const;
  template <class Beyond>
  [[nodiscard]] std::size_t first_block(Beyond beyond) const;
  template <class Beyond>
  [[nodiscard]] Place place_in(std::size_t number, Beyond beyond) const;
  [[nodiscard]] model::Machines keyframe_before(std::size_t number) const;
  [[nodiscard]] model::Machines states_from_lives(const Block& after) const;
  void replay(model::Machines& states, Position position) const;
  void each_life_below(std::size_t below, const std::function<bool(const Life&)>& visit) const;
  void each_change(std::size_t below, std::optional<MachineId> id,
                   const std::function<bool(const LifeChanges&)>& visit) const;

  std::shared_ptr<Recording> recording_;
  std::shared_ptr<const Head> head_;
};

// Never changes the file. Throws Error, saying whether it is missing, truncated, not a recording or of a
// newer format.
[[nodiscard]] View open_file(const std::filesystem::path& path);

}  // namespace statescope::store
