// What one server knows of every recording of the fleet.
#pragma once

#include <set>

#include "server/cluster/bucket.hpp"

namespace statescope::cluster {

// Safe from any thread. Only `read` and `edit` use NATS.
class Directory {
 public:
  struct Row {
    std::shared_ptr<const wire::Entry> entry;
    std::uint64_t revision = 0;
    // Entry.closed on the steady clock, so that a jump of the wall clock under a running server deletes
    // nothing.
    Clock::time_point closed;
  };
  // Says whether to write. An entry with no info is none.
  using Change = std::function<bool(wire::Entry&)>;

  explicit Directory(Bucket& bucket);

  // Of a listed recording. Throws Error as Archive::find does.
  [[nodiscard]] Row resolve(std::string_view id) const;
  // By its whole id, listed or not. The entry is null if there is none.
  [[nodiscard]] Row row(const std::string& id) const;
  // Newest first, with their builders' latest figures.
  [[nodiscard]] std::vector<pb::RecordingInfo> list() const;
  [[nodiscard]] std::vector<ingest::Archive::Stored> stored() const;
  // The same on servers that know the same.
  [[nodiscard]] std::uint64_t version() const;

  [[nodiscard]] std::set<std::string> builders() const;
  [[nodiscard]] std::set<std::string> built_by(const std::string& server) const;
  // The builders whose leases have run out. Their games are not live.
  [[nodiscard]] std::set<std::string> gone() const;
  void set_gone(std::set<std::string> servers);
  void take_figures(wire::Figures figures);

  [[nodiscard]] wire::Entry read(const std::string& id);
  // As Bucket::edit.
  std::uint64_t edit(const std::string& id, const Change& change);

 private:
  struct Heard {
    std::uint64_t version = 0;
    std::map<std::string, pb::RecordingInfo> by_id;
  };

  void take(const std::string& id, const std::string& value, std::uint64_t revision);
  [[nodiscard]] pb::RecordingInfo shown(const wire::Entry& entry) const;

  Bucket& bucket_;
  mutable std::mutex mutex_;
  std::map<std::string, Row, std::less<>> listed_;
  std::map<std::string, Row, std::less<>> unlisted_;
  std::uint64_t revision_ = 0;
  // Each by server.
  std::map<std::string, std::set<std::string>> built_;
  std::map<std::string, Heard> figures_;
  std::set<std::string> gone_;
};

// For an entry that was found in the list a moment ago.
inline void expect_listed(const std::string& id, const wire::Entry& entry) {
  if (!entry.has_info() || entry.unlisted())
    throw Error::not_found("recording " + id + " has just been deleted");
}

// As Entry.closed counts.
[[nodiscard]] double seconds_since_epoch();

}  // namespace statescope::cluster
