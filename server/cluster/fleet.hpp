// All that the rest of the server knows of a fleet. docs/fleet.md says how one works.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "proto/pb.hpp"
#include "server/access/store.hpp"
#include "server/cluster/options.hpp"
#include "server/metric.hpp"

namespace statescope::control {
struct Hub;
}

namespace statescope::cluster {

// Safe from any thread.
class Fleet {
 public:
  // Each answers a request on this server.
  using Here = std::function<pb::Reply(const pb::Request&, const std::stop_token&)>;
  using ForPeer =
      std::function<pb::Reply(const std::string& client, const pb::Request&, const std::stop_token&)>;

  // Leaves this server's recordings to the others. Its games and calls have ended by now.
  virtual ~Fleet() = default;

  // Answers a request that was let in and signed: by `here`, or by the server that builds its recording.
  // Throws Error, and Cancelled on a stop.
  [[nodiscard]] virtual pb::Reply route(const pb::Request& request, const std::string& client,
                                        const Here& here, const std::stop_token& stop) = 0;
  // Starts to answer what other servers route here. With null, ends those calls and takes no more.
  virtual void serve_peers(ForPeer answer) = 0;
  // It must not outlive the fleet.
  [[nodiscard]] virtual std::unique_ptr<access::Store> token_store() = 0;
  virtual void add_metrics(std::vector<Metric>& metrics) = 0;
};

// Each throws Error for wrong options, and in a build without libnats.

// Becomes the hub's archive, and shares its breakpoints. It goes on trying while NATS is unreachable.
[[nodiscard]] std::unique_ptr<Fleet> join(const Options& options, control::Hub& hub);
// A fleet's tokens, with no server.
[[nodiscard]] std::unique_ptr<access::Store> token_store(const Options& options);
// The part of a data folder that a server of a fleet uses, without what an earlier run left. Recordings that
// were made with no fleet lie outside it.
[[nodiscard]] std::filesystem::path clear_folder(const std::filesystem::path& data);

}  // namespace statescope::cluster
