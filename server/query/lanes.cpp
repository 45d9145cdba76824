// Replays the records of a few machines into their lanes.
#include <deque>
#include <map>
#include <utility>

#include "model/detail.hpp"
#include "server/query/lane.hpp"
#include "server/query/queries.hpp"
#include "server/query/stays.hpp"

namespace statescope::query {
namespace {

constexpr std::uint32_t most_lanes = 256;

bool is_marked(Kind kind) {
  return kind != Kind::began && kind != Kind::transition && kind != Kind::ended && kind != Kind::value;
}

class Lanes : public Observer {
 public:
  Lanes(const Reader& reader, const pb::LanesRequest& request, const Period& period, pb::LanesReply& reply)
      : reader_(reader), period_(period), values_(request.values()) {
    expect_at_most(request.machines_size(), most_lanes, "the number of machines");
    const Pixels pixels(period, limited(request.pixels(), usual_pixels, most_pixels, "pixels"));
    for (const std::uint64_t id : request.machines()) {
      reader.check_stop();
      const auto life = reader.view.life(MachineId{id});
      if (!life) throw Error::not_found("no machine #" + std::to_string(id) + " in this recording");
      pb::Lane& out = *reply.add_lanes();
      out.set_machine_id(id);
      out.set_machine(life->name);
      out.set_chart_id(raw(life->chart));
      auto& regions = regions_[life->chart];
      if (regions.empty()) regions = row_regions(reader.catalog.chart(life->chart));
      lanes_.push_back({*life, LaneBuilder(reader.catalog, life->chart, regions, pixels, out)});
      if (life->slot >= first_in_slot_.size()) first_in_slot_.resize(life->slot + 1);
      lanes_.back().next_in_slot = std::exchange(first_in_slot_[life->slot], &lanes_.back());
    }
  }

  void draw() {
    Window lived{store::never, 0};
    std::vector<Slot> slots;
    for (const Lane& lane : lanes_) {
      lived = {std::min(lived.first, lane.life.first), std::max(lived.end, lane.life.end)};
      slots.push_back(lane.life.slot);
    }
    if (const Window window = period_.window.cut_to(lived); window.first <= window.end) {
      states_ = reader_.states_before(window.first);
      resume(window.first);
      Walk walk(reader_, window, Direction::forward);
      walk.only_slots(std::move(slots));
      replay(reader_, walk, states_, *this);
      settle_entries();
    }
    const Micros end = std::min(period_.end, reader_.view.time());
    for (Lane& lane : lanes_) {
      lane.builder.leave_all(lane.life.live() ? end : std::min(end, lane.life.ended));
      lane.builder.finish();
    }
  }

  void record(const Excerpt& excerpt, std::uint32_t index, const model::Move& move, Micros now) {
    position_ = excerpt.position(index);
    if (move.joined) return;
    settle_entries();
    const model::Records& records = *excerpt.records;
    const std::string_view bytes = records.details.empty() ? std::string_view() : records.detail_of(index);
    if (bytes.empty() && !is_marked(move.kind)) return;
    const model::Detail detail = model::read_detail(bytes);
    each_lane(records.slots[index], [&](LaneBuilder& lane) {
      if (!detail.by.empty()) {
        lane.mark(Kind::command, now, position_);
      } else if (is_marked(move.kind)) {
        lane.mark(move.kind, now, position_);
      }
      if (values_ && move.kind == Kind::value)
        lane.plot(reader_.catalog.step(records.step(index)).value, now, detail.value);
    });
  }

  void left(Slot slot, const model::Move& /*move*/, const model::Leaf& leaf, Micros now) {
    each_lane(slot, [&](LaneBuilder& lane) { lane.leave(leaf.state, now); });
  }

  void entered(Slot slot, const model::Move& move, Micros now) {
    each_lane(slot, [&](LaneBuilder& lane) { entries_.push_back({&lane, move.to, now, position_}); });
  }

  void skipped(const store::Gap& gap) {
    settle_entries();
    for (Lane& lane : lanes_) lane.builder.leave_all(gap.start_time);
    if (gap.end_time > period_.end) return;
    for (Lane& lane : lanes_) {
      for (const model::Leaf& leaf : leaves(lane)) lane.builder.enter(leaf.state, gap.end_time, gap.first);
    }
    plot_readings(gap.end_time);
  }

 private:
  struct Lane {
    store::Life life;
    LaneBuilder builder;
    Lane* next_in_slot = nullptr;
  };
  struct Entry {
    LaneBuilder* lane = nullptr;
    StateId state{};
    Micros time{};
    Position position = 0;
  };

  template <class Visit>
  void each_lane(Slot slot, Visit visit) {
    for (Lane* lane = first_in_slot_[slot]; lane != nullptr; lane = lane->next_in_slot) {
      if (Window{lane->life.first, lane->life.end}.holds(position_)) visit(lane->builder);
    }
  }

  // A change in several regions may enter a row before it has left it, so entries wait for its end.
  void settle_entries() {
    for (const Entry& entry : entries_) entry.lane->enter(entry.state, entry.time, entry.position);
    entries_.clear();
  }

  [[nodiscard]] bool present(const Lane& lane) const {
    return states_.live(lane.life.slot) && states_.facts(lane.life.slot).id == lane.life.id;
  }

  [[nodiscard]] std::vector<model::Leaf> leaves(const Lane& lane) const {
    return present(lane) ? states_.leaves(lane.life.slot) : std::vector<model::Leaf>();
  }

  void plot_readings(Micros time) {
    for (Lane& lane : lanes_) {
      if (!values_ || !present(lane)) continue;
      for (const model::Reading& reading : states_.facts(lane.life.slot).values)
        lane.builder.plot(reading.id, time, reading.value);
    }
  }

  // Starts the stays and plots that are under way at a position. A stay is drawn from its entry, or from the
  // last gap since.
  void resume(Position position) {
    std::vector<Entry> stays;
    std::vector<ActiveLeaf> active;
    for (Lane& lane : lanes_) {
      for (const model::Leaf& leaf : leaves(lane)) {
        stays.push_back({&lane.builder, leaf.state, leaf.since});
        active.push_back({lane.life.slot, leaf});
      }
    }
    find_entries(reader_, active, position);
    Position earliest = position;
    for (std::size_t i = 0; i < stays.size(); ++i) {
      stays[i].position = active[i].entry ? *active[i].entry : reader_.window_at(stays[i].time).first;
      earliest = std::min(earliest, stays[i].position);
    }
    const std::vector<store::Gap> gaps = reader_.gaps({earliest, position});
    for (Entry& stay : stays) {
      if (gaps.empty() || gaps.back().end <= stay.position) continue;
      stay.time = gaps.back().end_time;
      stay.position = gaps.back().first;
    }
    entries_ = std::move(stays);
    settle_entries();

    const auto ahead = reader_.view.gap_in(reader_.view.block_at(position));
    if (states_.time <= period_.end && !(ahead && ahead->start_time < period_.start))
      plot_readings(states_.time);
  }

  const Reader& reader_;
  Period period_;
  bool values_;
  std::map<ChartId, std::vector<StateId>> regions_;
  std::deque<Lane> lanes_;
  std::vector<Lane*> first_in_slot_;
  model::Machines states_;
  Position position_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace

void lanes(const Reader& reader, const pb::LanesRequest& request, pb::LanesReply& reply) {
  const Period period = reader.period(request.range());
  Lanes(reader, request, period, reply).draw();
  for (const store::Gap& gap : reader.gaps(period.window)) fill_gap(gap, *reply.add_gaps());
  reply.set_start(to_seconds(period.start));
  reply.set_end(to_seconds(period.end));
}

}  // namespace statescope::query
