#include "server/query/reader.hpp"

#include <cmath>

#include "server/query/memo.hpp"

namespace statescope::query {
namespace {

// Recorded times are below 2^53 microseconds, so nothing is lost by clamping to that.
Micros to_micros(double seconds) {
  if (std::isnan(seconds)) throw Error::invalid("a time is not a number; give it in seconds");
  constexpr double most = 0x1p53;
  return Micros(std::llround(std::clamp(seconds * 1e6, -most, most)));
}

store::Place after_time(const store::View& view, Micros time) {
  if (time >= view.time()) return {view.end(), view.time(), view.frame()};
  return time.count() < 0 ? store::Place{} : view.after_time(time);
}

}  // namespace

Window Reader::window_at(Micros time) const {
  return {after_time(view, time - Micros(1)).position, after_time(view, time).position};
}

Period Reader::period(const pb::Range& range) const {
  Period period{.start = view.block_count() == 0 ? view.time() : view.block(0).first_time,
                .end = view.time()};
  if (range.has_start()) period.start = to_micros(range.start());
  if (range.has_end()) period.end = to_micros(range.end());
  if (!range.has_start()) period.start = std::min(period.start, period.end);
  if (!range.has_end()) period.end = std::max(period.start, period.end);
  if (period.end < period.start) throw Error::invalid("the range ends before it starts; swap its ends");
  const store::Place last = after_time(view, period.end);
  period.window = {range.has_start() ? after_time(view, period.start - Micros(1)).position : 0,
                   last.gap ? last.gap->end : last.position};
  return period;
}

store::Place Reader::place(const pb::Moment& moment) const {
  if (moment.has_time()) {
    const Micros time = std::min(to_micros(moment.time()), view.time());
    store::Place place = after_time(view, time);
    place.time = time;
    return place;
  }
  if (moment.has_frame()) return view.after_frame(moment.frame());
  if (moment.has_position() && moment.position() < view.end()) return after_record(moment.position());
  if (moment.has_position() || view.info().machines() != 0 || view.info().ended() != "clean") {
    return after_time(view, view.time());
  }
  return before_teardown();
}

// A game that quits ends its machines first. This is just before the first of those that ended in the last
// one's frame, with no leaf entered since.
store::Place Reader::before_teardown() const {
  std::optional<store::Place> place;
  for (std::size_t number = view.block_count(); number-- > 0;) {
    check_stop();
    const auto records = view.records(number);
    if (!records) break;
    for (std::uint32_t index = records->size(); index-- > 0;) {
      const Kind kind = catalog.moves()[records->steps[index]].kind;
      const model::Stamp& stamp = records->stamp_of(index);
      if ((is_change(kind) && kind != Kind::ended) || (place && stamp.frame != place->frame)) {
        return place.value_or(after_time(view, view.time()));
      }
      if (kind == Kind::ended) place = {records->first + index, stamp.time, stamp.frame};
    }
  }
  return place.value_or(after_time(view, view.time()));
}

store::Place Reader::after_record(Position position) const {
  const std::size_t number = view.block_at(position);
  const auto records = view.records(number);
  if (!records) {
    const store::Gap gap = *view.gap_in(number);
    return {gap.first, gap.start_time, number == 0 ? 0 : view.block(number - 1).top_frame, gap};
  }
  auto next = static_cast<std::uint32_t>(position - records->first + 1);
  while (next < records->size() && catalog.moves()[records->steps[next]].joined) ++next;
  const model::Stamp& stamp = records->stamp_of(next - 1);
  return {records->first + next, stamp.time, stamp.frame};
}

std::vector<store::Gap> Reader::gaps(Window window) const {
  constexpr Position stride = Position{1} << 24U;
  std::vector<store::Gap> all;
  for (window.end = std::min(window.end, view.end()); !window.empty();) {
    check_stop();
    const Position end = std::min(window.end, window.first + stride);
    for (const store::Gap& gap : view.gaps(window.first, end)) all.push_back(gap);
    window.first = std::max(end, all.empty() ? 0 : all.back().end);
  }
  return all;
}

model::Machines Reader::states_before(Position position) const {
  check_stop();
  const bool growing = view.block_count() > view.final_block_count();
  if (position >= view.end() || !growing) return view.states_before(std::min(position, view.end()));
  static Memo<model::Machines> at_blocks(std::size_t{6} << 20U);
  const Position first = view.block(view.block_at(position)).first;
  const std::string key = identity + "/" + std::to_string(first);
  auto base = at_blocks.find(key);
  if (!base) {
    model::Machines states = view.states_before(first);
    const std::size_t bytes = states.slot_count() * (sizeof(model::Machines::Cell) + sizeof(model::Facts));
    base = at_blocks.keep(key, std::move(states), bytes);
  }
  model::Machines states = *base;
  view.advance(states, position);
  return states;
}

std::shared_ptr<const model::Machines> Reader::states_at(Position position) const {
  check_stop();
  if (position >= view.end()) return view.last_states();
  return std::make_shared<const model::Machines>(states_before(position));
}

void expect_at_most(std::uint32_t asked, std::uint32_t most, const char* field) {
  if (asked > most) {
    throw Error::invalid(std::string(field) + " is " + std::to_string(asked) + "; ask for at most " +
                         std::to_string(most));
  }
}

std::uint32_t limited(std::uint32_t asked, std::uint32_t usual, std::uint32_t most, const char* field) {
  expect_at_most(asked, most, field);
  return asked == 0 ? usual : asked;
}

void fill_gap(const store::Gap& gap, pb::Gap& out) {
  out.set_position(gap.first);
  out.set_records(gap.end - gap.first);
  out.set_start(to_seconds(gap.start_time));
  out.set_end(to_seconds(gap.end_time));
  out.set_damaged(gap.damaged);
}

}  // namespace statescope::query
