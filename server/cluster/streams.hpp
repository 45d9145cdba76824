// The fleet's JetStream streams, and the few things that it does with them.
#pragma once

#include <optional>

#include "cluster.pb.h"
#include "server/cluster/nats.hpp"

namespace statescope::cluster {

struct Stream {
  std::string name;
  // What its subjects start with.
  std::string prefix;

  [[nodiscard]] std::string subject(std::string_view rest) const { return std::string(prefix).append(rest); }
};

// To purge a recording NATS reads all that its stream has got meanwhile, so recordings are spread over
// several.
[[nodiscard]] Stream batch_stream(std::uint64_t number);
// For a subject of batches or of a file.
[[nodiscard]] Stream stream_of(const std::string& subject);

inline const Stream file_stream{"STATESCOPE_FILES", "statescope.files."};
// Key-value buckets.
inline const Stream shared_bucket{"KV_statescope", "$KV.statescope."};
inline const Stream lease_bucket{"KV_statescope-servers", "$KV.statescope-servers."};

// NATS removes a server's lease that is not renewed for so long. It outlasts an election, of 4 to 7 s.
inline constexpr std::chrono::seconds lease_time = 10s;

// Never 0.
[[nodiscard]] std::uint64_t random_number();
// Safe as a part of a subject or of a file's name.
[[nodiscard]] std::string random_name();

// Safe from any thread. Calls throw Unavailable. Every read goes to the stream's leader, and none needs a
// consumer, whose making can fail for as long as a node is down.
class Streams {
 public:
  using Stored = wire::ApiReply::Stored;
  // A patient call tries again through an election.
  enum class Patience : std::uint8_t { none, patient };

  Streams(Nats& nats, const Options& options)
      : nats_(nats), batch_streams_(options.batch_streams.value_or(16)) {}

  // Makes those that are missing, with three copies unless NATS is a single node. One thread at a time.
  void create();
  // Servers need not agree on how many there are, since an entry names its subjects.
  [[nodiscard]] Stream any_batch_stream() const { return batch_stream(random_number() % batch_streams_); }

  // The first of a subject from this sequence on. The subject may be ">".
  [[nodiscard]] std::optional<Stored> next(const Stream& stream, const std::string& subject,
                                           std::uint64_t from, Patience patience = Patience::patient);
  [[nodiscard]] std::optional<Stored> last(const Stream& stream, const std::string& subject);
  // Adds a message if the subject's last has the sequence `after`, or 0 for none, and gives its own once it
  // is replicated. Nothing if another came first. After a failure, the same call finds out which it was.
  [[nodiscard]] std::optional<std::uint64_t> append(const Stream& stream, const std::string& subject,
                                                    std::uint64_t after, std::string_view data);
  // With no condition, and no patience. In a bucket, no data deletes the key.
  void put(const Stream& stream, const std::string& subject, std::string_view data);
  // Removes all of a subject, in whichever stream.
  void purge(const std::string& subject);
  void erase(const Stream& stream, std::uint64_t sequence);

  // While there is a cause, calls fail at once. `create` and `put` still try.
  void set_unreachable(const std::string& cause);
  void expect_reachable() const;
  // For users. Empty if all is well.
  [[nodiscard]] std::string trouble() const;

 private:
  [[nodiscard]] wire::ApiReply ask(const std::string& subject, std::string_view data,
                                   const Nats::Headers& headers = {});
  template <class Attempt>
  auto persist(Patience patience, Attempt attempt);
  [[nodiscard]] std::optional<Stored> get(const Stream& stream, const std::string& query, Patience patience);
  void create(const Stream& stream, const std::string& settings);

  Nats& nats_;
  const std::uint32_t batch_streams_;
  // How many of those `create` has seen.
  std::uint32_t created_ = 0;
  mutable std::mutex mutex_;
  std::string unreachable_;
  // Why a write last failed for all its patience, and until when that counts as trouble.
  std::string failure_;
  Clock::time_point failing_until_;
};

}  // namespace statescope::cluster
