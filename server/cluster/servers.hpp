// Keeps this server connected and its lease renewed, and reads from NATS which others have one.
#pragma once

#include "server/cluster/directory.hpp"

namespace statescope::cluster {

// Safe from any thread.
class Servers {
 public:
  // `has_room` says whether this server can take recordings over.
  Servers(Nats& nats, Streams& streams, Directory& directory, std::function<bool()> has_room);
  // Gives the lease back, so that the others need not wait for it to run out.
  ~Servers();

  // Tries once to reach NATS, and goes on in the background.
  void start();

  // New for each run of a server.
  [[nodiscard]] const std::string& self() const noexcept { return self_; }
  [[nodiscard]] std::vector<std::string> all() const;
  // Whether it falls to this server to take over a recording whose builder is gone. It spreads the work, and
  // nothing is harmed if two servers disagree.
  [[nodiscard]] bool inherits(const std::string& recording) const;

 private:
  void keep_up();
  void renew();

  Nats& nats_;
  Streams& streams_;
  Directory& directory_;
  const std::function<bool()> has_room_;
  const std::string self_ = random_name();

  // For one thread.
  bool created_ = false;
  Clock::time_point connected_at_;
  Clock::time_point renewed_at_;
  Clock::time_point steady_since_;
  std::string logged_;

  mutable std::mutex mutex_;
  // Each server, and whether it has room.
  std::map<std::string, bool> leases_;
  std::jthread thread_;
};

}  // namespace statescope::cluster
