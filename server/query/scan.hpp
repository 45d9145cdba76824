// Streams the records that match, in constant memory and with no allocation a row.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string_view>

#include "model/catalog.hpp"
#include "model/detail.hpp"
#include "model/records.hpp"
#include "proto/pb.hpp"

namespace statescope::store {
class View;
}

namespace statescope::query {

// One record, or one gap. Its views and `detail` last until the visitor returns; `step`, `chart`, `from`,
// `to` and `event` last as long as the View.
struct Row {
  model::Position position = 0;
  Micros time{};
  std::uint64_t frame = 0;
  Micros wall{};
  // Slot 0 and no machine for a gap, and for a record of the whole game.
  model::Slot slot = 0;
  MachineId machine_id{};
  std::string_view machine;
  // Rows with one step id share `step` and the four names below. A gap has id 0 and a step of kind gap.
  StepId step_id{};
  const Step* step = nullptr;
  std::string_view chart;
  std::string_view from;
  std::string_view to;
  std::string_view event;
  // Never null. It holds `by`, `text`, the value or payload, and the bids.
  const model::Detail* detail = nullptr;
  // 1 and `time`; for a gap, how many records it hides and when it ends.
  std::uint64_t count = 1;
  Micros until{};
};

// Returns false to end the scan.
using RowVisitor = std::function<bool(const Row&)>;

// Visits each record in the range that matches, oldest first and unfolded, and each gap in the range. With
// no `kinds`, value records are left out unless a command caused them. Throws as `answer` does.
void scan(const store::View& view, const pb::Match& match, const pb::Range& range,
          const std::stop_token& stop, const RowVisitor& visit);

// The row as clients get it.
void fill_record(const model::Catalog& catalog, const Row& row, pb::Record& record);

}  // namespace statescope::query
