// Draws one machine's stays, marks and values into a lane whose size follows the pixels.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "server/query/reader.hpp"

namespace statescope::query {

// Pixels are counted from time 0, so that a lane keeps its look as the range slides.
struct Pixels {
  Pixels(const Period& period, std::uint32_t count);

  [[nodiscard]] std::int64_t of(Micros time) const noexcept { return std::max(time, start) / width; }

  Micros start;
  Micros end;
  Micros width;
};

// Calls come in the order of their times.
class LaneBuilder {
 public:
  // `regions` is the chart's `row_regions`.
  LaneBuilder(const model::Catalog& catalog, ChartId chart, const std::vector<StateId>& regions,
              const Pixels& pixels, pb::Lane& out);

  void enter(StateId state, Micros time, Position position);
  void leave(StateId state, Micros time);
  // Ends every stay, and merges none across this time.
  void leave_all(Micros time);
  void mark(Kind kind, Micros time, Position position);
  // `message` is a Value.
  void plot(ValueId value, Micros time, std::string_view message);
  // Call `leave_all` first.
  void finish();

 private:
  struct Stay {
    StateId state{};
    Micros start{};
    Position position = 0;
  };
  struct Share {
    StateId state{};
    Position position = 0;
    Micros held{};
  };
  struct Row {
    StateId region{};
    std::optional<Stay> stay;
    // The stays too short to draw that start in one pixel, and how long each state held among them.
    std::int64_t pixel = 0;
    Micros start{};
    Micros end{};
    std::uint32_t stays = 0;
    std::vector<Share> shares;
    pb::Lane::Row out;
  };
  struct LastMark {
    std::int64_t pixel = 0;
    pb::Lane::Mark* mark = nullptr;
  };
  struct LastPoint {
    std::int64_t pixel = 0;
    pb::Lane::Plot* plot = nullptr;
  };

  Row& row(StateId region);
  void end_stay(Row& row, Micros time) const;
  static void flush(Row& row);

  const model::Catalog& catalog_;
  const model::ChartDef& chart_;
  const std::vector<StateId>& regions_;
  Pixels pixels_;
  pb::Lane& out_;
  std::vector<Row> rows_;
  std::array<LastMark, raw(Kind::gap)> marks_{};
  std::map<ValueId, LastPoint> plots_;
};

}  // namespace statescope::query
