// Turns a game's messages into its recording, wherever they come from.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "model/snapshot.hpp"
#include "server/store/view.hpp"
#include "server/store/writer.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::ingest {

class MachineIds;
class Reports;

// Such an id is also safe as a file's name.
[[nodiscard]] bool is_recording_id(std::string_view id);
// Throws model::Malformed if the server cannot record the game that says this.
void check_hello(const pb::Hello& hello);

// Used by one thread at a time. Destroying it without `close` is like killing the server: the file keeps
// what was committed.
class Builder {
 public:
  // Starts a recording in a new file, replacing any at `path`.
  Builder(const std::filesystem::path& path, const pb::Hello& hello, store::Sizes sizes = {});
  // Goes on with one.
  explicit Builder(std::shared_ptr<store::Recording> recording, store::Sizes sizes = {});
  ~Builder();

  // Takes a binary GameMessage, and gives it back parsed until the next call. Hello and Outcome change
  // nothing. Throws model::Malformed for a wrong message, which changes nothing, and Error if the disk
  // fails, after which the builder is of no use. A Report gets the time of day `arrived`, by default the
  // present.
  const pb::GameMessage& take(std::string_view message, std::optional<Micros> arrived = {});
  void take(const pb::GameMessage& message) { take(message.SerializeAsString()); }

  // The same for the bytes of one kind of message, if they are known to be valid protobuf.
  void take_catalog(std::string_view catalog);
  void take_snapshot(std::string_view snapshot);
  // The same for a batch that is decoded.
  void take_records(const model::Records& records);

  void add_note(const store::Note& note);
  void commit() { writer_.commit(); }
  // Leaves a single file. The recording ends as "clean" after its game's Goodbye, and else as "abrupt".
  void close() { writer_.close(); }

  [[nodiscard]] store::View view() const;
  [[nodiscard]] store::Writer& writer() noexcept { return writer_; }

 private:
  void take_report(const pb::Report& report, Micros arrived);
  void take_goodbye(const pb::Goodbye& goodbye);
  void append(const model::Records& records);
  [[nodiscard]] MachineIds& ids();
  void expect_dense(model::Slot slot, std::uint64_t new_machines);
  void claim(std::vector<MachineId> begun);
  void expect_no_reports() const;

  store::Writer writer_;
  pb::GameMessage message_;
  model::Records batch_;
  model::SnapshotReader snapshot_;
  std::unique_ptr<Reports> reports_;
  std::unique_ptr<MachineIds> ids_;
};

}  // namespace statescope::ingest
