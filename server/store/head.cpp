#include "server/store/head.hpp"

#include <algorithm>

#include "model/detail.hpp"
#include "server/store/follower.hpp"

namespace statescope::store {
namespace {

struct LifeWitness : model::Machines::Witness {
  void before(std::uint32_t index, Micros now) {
    const model::Move& move = head.catalog->moves()[records.steps[index]];
    const Slot slot = records.slots[index];
    const Position position = records.first + index;
    if (move.kind == Kind::began && !head.states->live(slot)) {
      const model::Detail detail = model::read_detail(records.detail_of(index));
      head.lives.begun.push_back({detail.machine, std::string(detail.name), move.chart, slot, detail.supports,
                                  position, never, now});
    } else if (move.kind == Kind::ended && head.states->live(slot)) {
      head.lives.ended.push_back({head.states->facts(slot).id, position + 1, now});
    }
  }

  Head& head;
  const model::Records& records;
};

}  // namespace

void Head::append(const model::Records& records, std::uint32_t begin, Follower* follower) {
  if (begin < records.size()) {
    LifeWitness witness{{}, *this, records};
    if (follower == nullptr ||
        !follower->apply(*this, records, begin, std::bind_front(&LifeWitness::before, &witness)))
      states->apply(*catalog, records, begin, records.size(), witness);
    tail.append(records, begin, records.size());
    for (const model::Stamp& stamp : tail.stamps_from(records.first + begin - tail.first)) {
      top_frame = std::max(top_frame, stamp.frame);
    }
    summary.position = records.end();
    summary.transitions = states->transitions - summary.dropped_transitions;
    summary.machines = states->live_count();
  }
  if (!records.stamps.empty() && records.stamps.back().time >= summary.time) {
    summary.time = records.stamps.back().time;
    summary.frame = records.stamps.back().frame;
  }
}

Entry Head::tail_entry() const {
  Entry entry;
  entry.number = final_blocks;
  entry.first = tail.first;
  entry.end = tail.end();
  entry.first_time = tail.stamps.front().time;
  entry.last_time = tail.stamps.back().time;
  entry.top_frame = top_frame;
  entry.transitions = states->transitions;
  return entry;
}

}  // namespace statescope::store
