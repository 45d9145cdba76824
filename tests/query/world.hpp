// A recording that a test writes record by record, beside a plain account of it that shares no logic with
// the queries.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/detail.hpp"
#include "server/ingest/builder.hpp"
#include "server/query/answer.hpp"

namespace statescope::test {

using model::Position;

struct Stay {
  StateId state{};
  Micros since{};
  Position entry = 0;
};

struct Actor {
  std::string name;
  ChartId chart{};
  model::Slot slot = 0;
  std::vector<Stay> stays;
  std::map<std::string, double> values;
  bool paused = false;
};

// The live machines, by id.
using Cast = std::map<std::uint64_t, Actor>;

// What a record says beyond its step.
struct Extra {
  std::string by;
  std::string text;
  std::optional<double> value;
  std::optional<model::Detail::Link> sender;
};

struct Fact {
  Position position = 0;
  Micros time{};
  std::uint64_t frame = 0;
  Micros wall{};
  std::uint64_t machine = 0;
  std::string name;
  StepId step_id{};
  Step step;
  Extra extra;
  // The stays that it ended.
  std::vector<Stay> left;
  bool lost = false;
  // Null unless the world remembers casts.
  std::shared_ptr<const Cast> after;
};

// The folder, and the cache in it, last as long as the world.
class World {
 public:
  explicit World(store::Sizes sizes = {
                     .block_records = 4, .keyframe_records = 16, .keyframe_records_a_machine = 0});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  model::Catalog catalog;
  std::vector<Fact> facts;
  std::vector<store::Gap> gaps;
  Cast cast;
  Micros now{};
  std::uint64_t frame = 0;
  bool remember_casts = false;
  // A new machine takes the first free one from here.
  model::Slot lowest_slot = 1;

  // Makes the chart, state or event on first use. A state's parents are plain unless made before.
  ChartId chart(const std::string& name);
  StateId state(ChartId chart, const std::string& path, StateKind kind = StateKind::plain);
  EventId event(ChartId chart, const std::string& name);

  void tick(Micros length);
  std::uint64_t begin(const std::string& name, ChartId chart, const std::string& path);
  // Machine 0 is the game. The step's chart is filled in.
  const Fact& add(std::uint64_t machine, Step step, const Extra& extra = {});
  // From the machine's first leaf.
  const Fact& go(std::uint64_t machine, const std::string& path, const std::string& event = "",
                 const Extra& extra = {});
  void refuse(std::uint64_t machine, const std::string& event, const Extra& extra = {});
  void set(std::uint64_t machine, const std::string& name, double value, const std::string& by = "");

  // Sends the records since the last batch, or drops them and sends a snapshot.
  void send();
  void drop();
  // Sends the rest, and opens the closed file.
  store::View close();
  [[nodiscard]] ingest::Builder& builder() { return *builder_; }

  [[nodiscard]] std::filesystem::path file() const { return folder_ / "run.statescope"; }
  [[nodiscard]] std::filesystem::path cache() const { return folder_ / "cache"; }

 private:
  void send_catalog();
  void account(Fact& fact);

  std::filesystem::path folder_;
  std::unique_ptr<ingest::Builder> builder_;
  model::Records batch_;
  model::Machines states_;
  std::uint64_t last_id_ = 0;
  std::size_t definitions_sent_ = 0;
};

// Asks in protobuf's text format, such as `machines { chart: "Enemy" }`.
pb::Reply ask(const store::View& view, const std::string& request);
// A time as the text format spells it.
std::string seconds(Micros time);
Micros micros(double seconds);

}  // namespace statescope::test
