// The recordings that this server builds: how it starts one, takes one over, and gives one up.
#pragma once

#include "server/cluster/claim.hpp"

namespace statescope::cluster {

// Safe from any thread. Calls throw Error.
class Builders {
 public:
  explicit Builders(Context& context) : context_(context) {}
  // Deletes the local files, which the journals stand for.
  ~Builders();

  // As in Archive. A game's server is always its recording's builder.
  [[nodiscard]] std::unique_ptr<ingest::Lease> lease(pb::Hello hello, std::function<void()> evict,
                                                     const std::string& owner);
  pb::RecordingInfo adopt(const ingest::Draft& upload);
  pb::RecordingInfo remove(const std::string& id);

  // Null unless this server builds it, and its file is up to date.
  [[nodiscard]] std::shared_ptr<store::Recording> find(const std::string& id);
  [[nodiscard]] std::vector<std::shared_ptr<Claim>> claims();

  // The recordings for which `tend` has something to do.
  [[nodiscard]] std::vector<std::string> untended();
  // Takes it over, lists its game's leaving, stores it or gives it up, as is due.
  void tend(const std::string& id);

 private:
  // While it lasts, no other thread starts, stores or gives up the recording.
  class Turn;
  using Wanted = std::function<bool(const wire::Entry&)>;

  [[nodiscard]] std::shared_ptr<Claim> claim_of(const std::string& id);
  // Null if the entry is not `wanted`. With `hello`, it starts a recording that has no entry.
  std::shared_ptr<Claim> take(const std::string& id, const pb::Hello* hello, const Wanted& wanted);
  void give_up(const std::string& id);
  void store_closed(Claim& claim);

  Context& context_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::set<std::string> busy_;
  std::map<std::string, std::shared_ptr<Claim>> claims_;
};

}  // namespace statescope::cluster
