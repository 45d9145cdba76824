// The key-value bucket that holds the fleet's recordings, tokens and breakpoints, as one server follows it.
#pragma once

#include <array>
#include <deque>
#include <map>

#include "server/cluster/streams.hpp"

namespace statescope::cluster {

// Safe from any thread. Calls throw Unavailable. An empty value is no key.
class Bucket {
 public:
  // Gets the key without its prefix. It must not use NATS.
  using Listener =
      std::function<void(const std::string& key, const std::string& value, std::uint64_t revision)>;

  explicit Bucket(Streams& streams) : streams_(streams) {}

  // Before any other call.
  void follow(std::string prefix, Listener listener);

  // Tells the listeners, in order, of all that was written before this call.
  void catch_up();
  // The same, but if NATS fails what it last said holds.
  void try_to_catch_up();
  // Of the last change that they were told of.
  [[nodiscard]] std::uint64_t revision() const noexcept { return revision_; }

  // As it is now.
  [[nodiscard]] std::string read(const std::string& key);
  // Reads, changes and writes a value, again if another server came between. `change` says whether to write.
  // Gives the new revision, or else 0.
  std::uint64_t edit(const std::string& key, const std::function<bool(std::string& value)>& change);

  // Removes the oldest mark of a deleted key, if every server has long since seen it. Says whether it did.
  bool erase_old_mark();

 private:
  void read_on();
  void tell(const std::string& key, const std::string& value, std::uint64_t revision);

  Streams& streams_;
  std::vector<std::pair<std::string, Listener>> listeners_;
  std::atomic<std::uint64_t> revision_ = 0;

  // By a key's hash, so that only different servers ever race for one.
  std::array<std::mutex, 256> editing_;

  std::mutex mutex_;
  // When the last catching up that succeeded began.
  Clock::time_point current_as_of_;
  Clock::time_point failed_at_;
  std::string failure_;
  std::uint64_t read_up_to_ = 0;
  // Each key, and whether it is yet to be seen again in a reading from the start.
  std::map<std::string, bool> keys_;
  bool rereading_ = false;
  std::deque<std::pair<Clock::time_point, std::uint64_t>> marks_;
};

}  // namespace statescope::cluster
