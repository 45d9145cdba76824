// One server's right to build one recording, and its journal in the stream of batches.
#pragma once

#include "server/cluster/context.hpp"
#include "server/ingest/lease.hpp"

namespace statescope::cluster {

// Changes an entry if it still has this claim. Gives the result, or nothing if it has not.
std::optional<wire::Entry> edit_claimed(Directory& directory, const std::string& id, std::uint64_t claim,
                                        const std::function<void(wire::Entry&)>& change);

// The Journal's calls come from one thread at a time, the one with the lease. The others are safe from any.
class Claim final : public ingest::Journal {
 public:
  // Where the journal stands.
  struct Start {
    std::string id;
    std::uint64_t number = 0;
    // Of the entry that names this claim.
    std::uint64_t revision = 0;
    std::string subject;
    std::uint64_t last = 0;
    std::uint64_t file_bytes = 0;
    // The sum of `weight_of` for the pages since the file.
    std::uint64_t weight = 0;
  };
  // A copy of the file that holds all pages before this part.
  struct Checkpoint {
    std::shared_ptr<ingest::Draft> copy;
    std::string next_subject;
  };

  // What a page adds to the time that a takeover needs, counted in bytes of a file.
  [[nodiscard]] static std::uint64_t weight_of(const wire::Page& page);

  Claim(Context& context, Start start, std::shared_ptr<store::Recording> built);

  void add(const pb::GameMessage& message, std::string_view bytes, Micros arrived) override;
  void flush(bool committed) override;
  void closed() override;
  void abandoned() noexcept override { lose(); }
  void expect_usable() override;

  // Writes whether the game is connected or has ended to the entry, if that has changed. Throws Unavailable.
  void report();
  [[nodiscard]] bool needs_report() const;
  // The file is of no more use: another server has the recording, or the journal differs.
  void lose() noexcept { lost_ = true; }
  [[nodiscard]] bool is_lost() const;

  // One that waits to be stored. The next is made only after `set_checkpoint({})`.
  [[nodiscard]] std::optional<Checkpoint> checkpoint() const;
  void set_checkpoint(std::optional<Checkpoint> checkpoint);

  const std::string id;
  const std::uint64_t number;
  const std::shared_ptr<store::Recording> recording;

 private:
  void expect_held() const;
  void make_checkpoint();

  Context& context_;
  Start at_;
  wire::Page page_;
  std::size_t page_bytes_ = 0;
  // The page that is being written. After a failure the same bytes must be tried again.
  std::string unsent_;
  // The builder holds the first messages of a snapshot, and the file does not.
  bool in_snapshot_ = false;
  std::atomic<bool> lost_ = false;

  mutable std::mutex mutex_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace statescope::cluster
