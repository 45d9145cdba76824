// Where a server's recordings are: in its own Library, or anywhere in its fleet.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/error.hpp"
#include "server/ingest/builder.hpp"
#include "server/ingest/folder.hpp"

namespace statescope::ingest {

class Lease;

// Something beyond this server has failed, and the same may work later, or on another server.
class Unavailable : public Error {
 public:
  explicit Unavailable(const std::string& why) : Error(pb::Error::CODE_UNAVAILABLE, why) {}
};

// Safe from any thread, but its calls may wait for the disk or the network. They throw Error. An `id` is an
// id or the start of one; empty means the newest.
class Archive {
 public:
  struct Removed {
    pb::RecordingInfo info;
    // View::identity, or empty if the file could no longer be read.
    std::string identity;
  };

  // What retention goes by.
  struct Stored {
    std::string id;
    std::uint64_t bytes = 0;
    std::chrono::duration<double> age{};
    // Pinned, live, or waiting for its game to return.
    bool spared = false;
  };

  virtual ~Archive() = default;

  // Newest first.
  [[nodiscard]] virtual std::vector<pb::RecordingInfo> list() = 0;
  // Changes with the list, but for its counts and times only at commits.
  [[nodiscard]] virtual std::uint64_t version() = 0;
  // For users: why records are not being kept, and what to do. Empty if they are.
  [[nodiscard]] virtual std::string trouble() = 0;
  // None while it is the turn of another server of the fleet.
  [[nodiscard]] virtual std::vector<Stored> up_for_retention() = 0;

  [[nodiscard]] virtual std::shared_ptr<store::Recording> find(std::string_view id) = 0;
  // The whole id.
  [[nodiscard]] virtual std::string identify(std::string_view id) = 0;
  // Starts or resumes the recording. If another connection has it, as one that died unnoticed does, its
  // `evict` is called and its lease awaited. Also throws model::Malformed and NoRoom. A caller that gives an
  // `owner` resumes only what was started with the same.
  [[nodiscard]] virtual std::unique_ptr<Lease> lease(pb::Hello hello, std::function<void()> evict,
                                                     const std::string& owner) = 0;
  // Takes in an uploaded file, unless the same is already there.
  virtual pb::RecordingInfo adopt(const Draft& upload) = 0;
  virtual void add_note(std::string_view id, const store::Note& note) = 0;
  virtual pb::RecordingInfo set_pinned(std::string_view id, bool pinned) = 0;
  virtual Removed remove(std::string_view id) = 0;
};

}  // namespace statescope::ingest
