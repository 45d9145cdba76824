// A connected game's sole right to write to its recording.
#pragma once

#include "server/ingest/library.hpp"

namespace statescope::ingest {

// Keeps a recording's messages beyond this server. Its calls throw Unavailable.
class Journal {
 public:
  virtual ~Journal() = default;

  // A message that the builder took, parsed and as it came, and its time of day.
  virtual void add(const pb::GameMessage& message, std::string_view bytes, Micros arrived) = 0;
  // Returns once all that was added would outlive this server. If `committed`, the file holds the same.
  virtual void flush(bool committed) = 0;
  // After the Goodbye is flushed, and the file closed.
  virtual void closed() = 0;
  // The file has gone back to its last commit, so it no longer matches.
  virtual void abandoned() noexcept = 0;
  // Throws if the game should try another server.
  virtual void expect_usable() = 0;
};

// Used by one thread at a time, until `close` or `abandon`. When it ends, the grace period starts.
class Lease {
 public:
  Lease(Library& library, Library::Item& item) : library_(library), item_(item) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  void attach(std::shared_ptr<Journal> journal) { journal_ = std::move(journal); }
  [[nodiscard]] Builder& builder() const { return *item_.builder; }

  // Builder::take, and the journal gets it too.
  const pb::GameMessage& take(std::string_view message);
  // Returns once what is committed may be acknowledged.
  void replicate();
  // Throws NoRoom or Unavailable if nothing more can be kept.
  void expect_usable();
  void close();
  // After the disk has failed: goes back to the last commit.
  void abandon();

 private:
  void release();

  Library& library_;
  Library::Item& item_;
  std::shared_ptr<Journal> journal_;
  bool held_ = true;
};

}  // namespace statescope::ingest
