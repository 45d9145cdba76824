// Makes up the catalog, slots and steps for a game that sends records by name.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "server/store/view.hpp"
#include "server/store/writer.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::ingest {

class Reports {
 public:
  struct Result {
    // Set if the report brought new definitions, which are also given as a Catalog message.
    std::optional<model::Catalog> catalog;
    std::string definitions;
    model::Records records;
  };

  // Learns the names that the recording already has.
  explicit Reports(const store::View& view);

  // The entries from `begin` on, as records that can follow the writer's. After throwing
  // model::Malformed, it is of no use.
  [[nodiscard]] Result translate(const pb::Report& report, int begin, const store::Writer& writer,
                                 Micros arrived);

 private:
  using Entry = pb::Report::Entry;
  // A name within a chart, in lower case.
  using Key = std::pair<ChartId, std::string>;

  void add(const Entry& entry);
  [[nodiscard]] model::Stamp stamp_of(const Entry& entry) const;
  [[nodiscard]] model::Slot begin_machine(const Entry& entry, Step& step, pb::Detail& detail);
  void describe(const Entry& entry, model::Slot slot, Step& step, pb::Detail& detail);

  [[nodiscard]] const model::Catalog& catalog() const { return result_.catalog ? *result_.catalog : *known_; }
  [[nodiscard]] model::Catalog& growing();
  [[nodiscard]] ChartId chart_id(const std::string& name);
  [[nodiscard]] StateId state_id(ChartId chart, std::string_view path);
  [[nodiscard]] EventId event_id(ChartId chart, const std::string& name);
  [[nodiscard]] ValueId value_id(ChartId chart, const Entry& entry);
  [[nodiscard]] StepId step_id(Step step);

  Micros started_;
  std::unordered_map<std::string, ChartId> charts_;
  std::map<Key, StateId> states_;
  std::map<Key, EventId> events_;
  std::map<Key, ValueId> values_;
  std::unordered_map<Step, StepId, model::StepHash> steps_;
  std::unordered_map<std::string, model::Slot> slots_;
  std::vector<model::Slot> free_slots_;
  model::Slot slot_count_ = 1;
  std::uint64_t last_machine_ = 0;

  // For the report in hand.
  const model::Catalog* known_ = nullptr;
  Micros arrived_{};
  model::Machines machines_;
  Result result_;
};

}  // namespace statescope::ingest
