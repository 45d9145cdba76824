#include "server/query/lane.hpp"

#include <cmath>
#include <utility>

#include "model/detail.hpp"

namespace statescope::query {

Pixels::Pixels(const Period& period, std::uint32_t count)
    : start(std::max(period.start, Micros())), end(period.end) {
  // The range seldom starts at a pixel's edge, so it touches one more than it fills.
  const Micros length = period.end - period.start;
  width = count == 1 ? std::max(end, Micros()) + Micros(1) : length / (count - 1) + Micros(1);
}

LaneBuilder::LaneBuilder(const model::Catalog& catalog, ChartId chart, const std::vector<StateId>& regions,
                         const Pixels& pixels, pb::Lane& out)
    : catalog_(catalog),
      chart_(catalog.chart(chart)),
      regions_(regions),
      pixels_(pixels),
      out_(out),
      rows_(1) {}

LaneBuilder::Row& LaneBuilder::row(StateId region) {
  const auto found = std::ranges::find(rows_, region, &Row::region);
  if (found != rows_.end()) return *found;
  rows_.emplace_back().region = region;
  return rows_.back();
}

void LaneBuilder::enter(StateId state, Micros time, Position position) {
  Row* chosen = &row(regions_[raw(state)]);
  // A probe may report several leaves with no parallel state above them.
  if (chosen->stay) chosen = &row(state);
  if (!chosen->stay) chosen->stay = {state, time, position};
}

void LaneBuilder::leave(StateId state, Micros time) {
  for (Row& row : rows_) {
    if (row.stay && row.stay->state == state) return end_stay(row, time);
  }
}

void LaneBuilder::leave_all(Micros time) {
  for (Row& row : rows_) {
    if (row.stay) end_stay(row, time);
    flush(row);
  }
}

void LaneBuilder::end_stay(Row& row, Micros time) const {
  const Stay stay = *std::exchange(row.stay, std::nullopt);
  if (time < std::max(pixels_.start, stay.start)) return;
  const Micros shown = time - std::max(stay.start, pixels_.start);
  const std::int64_t pixel = pixels_.of(stay.start);
  const bool alone = shown >= pixels_.width;
  if (alone || pixel != row.pixel) flush(row);
  if (row.stays++ == 0) {
    row.pixel = pixel;
    row.start = stay.start;
  }
  row.end = time;
  auto share = std::ranges::find(row.shares, stay.state, &Share::state);
  if (share == row.shares.end()) share = row.shares.insert(share, {stay.state, stay.position});
  share->held += shown;
  if (alone) flush(row);
}

void LaneBuilder::flush(Row& row) {
  if (row.stays == 0) return;
  const Share& longest = *std::ranges::max_element(row.shares, {}, &Share::held);
  pb::Lane::Span& span = *row.out.add_spans();
  span.set_start(to_seconds(row.start));
  span.set_end(to_seconds(row.end));
  span.set_state(raw(longest.state));
  span.set_position(longest.position);
  span.set_hidden(row.stays - 1);
  row.stays = 0;
  row.shares.clear();
}

void LaneBuilder::mark(Kind kind, Micros time, Position position) {
  LastMark& last = marks_[raw(kind)];
  if (const std::int64_t pixel = pixels_.of(time); last.mark == nullptr || last.pixel != pixel) {
    last = {pixel, out_.add_marks()};
    last.mark->set_time(to_seconds(time));
    last.mark->set_kind(static_cast<pb::Kind>(kind));
    last.mark->set_position(position);
  }
  last.mark->set_count(last.mark->count() + 1);
}

void LaneBuilder::plot(ValueId value, Micros time, std::string_view message) {
  const std::optional<double> number = model::as_number(model::read_value(message));
  if (!number || !std::isfinite(*number)) return;
  LastPoint& last = plots_[value];
  // The value from before the range has a point of its own.
  const std::int64_t pixel = time < pixels_.start ? -1 : pixels_.of(time);
  if (last.plot == nullptr) {
    last.plot = out_.add_plots();
    last.plot->set_name(catalog_.value(value).name);
  } else if (last.pixel == pixel) {
    const int point = last.plot->times_size() - 1;
    last.plot->set_lows(point, std::min(last.plot->lows(point), *number));
    last.plot->set_highs(point, std::max(last.plot->highs(point), *number));
    last.plot->set_lasts(point, *number);
    return;
  }
  last.pixel = pixel;
  last.plot->add_times(to_seconds(std::max(time, pixels_.start)));
  last.plot->add_lows(*number);
  last.plot->add_highs(*number);
  last.plot->add_lasts(*number);
}

void LaneBuilder::finish() {
  std::ranges::sort(rows_, {}, &Row::region);
  for (Row& row : rows_) {
    if (raw(row.region) != 0 && row.out.spans().empty()) continue;
    row.out.set_region(std::string(chart_.path(row.region)));
    *out_.add_rows() = std::move(row.out);
  }
}

}  // namespace statescope::query
