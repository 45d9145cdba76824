// A view's states: the nearest keyframe, and the records since.
#include <algorithm>

#include "model/limits.hpp"
#include "server/store/planes.hpp"
#include "server/store/recording.hpp"

namespace statescope::store {
namespace {

// Reading a keyframe costs about as much as replaying this many records for each live machine.
constexpr std::uint64_t keyframe_cost = 16;

bool can_follow(const model::Machines& states, const model::Catalog& catalog, const model::Records& records) {
  try {
    states.check(catalog, records, states.position - records.first);
    return true;
  } catch (const model::Malformed&) {
    return false;
  }
}

}  // namespace

model::Machines View::states_before(Position position) const {
  model::Machines states;
  // A moment's further pages and queries come next, and a later moment is often near.
  if (advance(states, position)) recording_->set_last_replayed(states);
  return states;
}

std::shared_ptr<const model::Machines> View::last_states() const {
  if (head_->states) return {head_, &*head_->states};
  return std::make_shared<const model::Machines>(states_before(end()));
}

bool View::advance(model::Machines& states, Position position) const {
  position = std::min(position, end());
  if (position == end() && head_->states) {
    if (states.position != position) states = *head_->states;
    return false;
  }
  if (position == states.position) return false;
  if (position < states.position) states = {};
  // After damage the states may lack leaves that a keyframe has.
  const std::uint64_t worth = recording_->any_damage() ? 0 : keyframe_cost * states.live_count();
  const Position too_near = states.position + worth;
  const auto keyframe = recording_->file_.last_keyframe(std::min(block_at(position), head_->final_blocks));
  const auto last = recording_->last_replayed();
  const Position by_keyframe = keyframe ? keyframe->end : 0;
  if (last && last->position > std::max(too_near, by_keyframe) && last->position <= position) {
    states = *last;
  } else if (by_keyframe > too_near) {
    states = keyframe_before(block_at(position));
  }
  const Position start = states.position;
  replay(states, position);
  return states.position != start;
}

// The last intact one at or before the start of a block.
model::Machines View::keyframe_before(std::size_t number) const {
  File& file = recording_->file_;
  for (auto found = file.last_keyframe(std::min(number, head_->final_blocks)); found;
       found = file.last_keyframe(found->number)) {
    if (const auto states = recording_->keyframe(*found, catalog())) return *states;
  }
  return {};
}

void View::replay(model::Machines& states, Position position) const {
  position = std::min(position, end());
  for (std::size_t number = block_at(states.position); states.position < position; ++number) {
    const Entry block = entry(number);
    expect_intact(block.first <= states.position && states.position < block.end);
    const auto held = records(number);
    if (held && can_follow(states, catalog(), *held)) {
      states.apply(catalog(), *held, states.position - block.first,
                   std::min(position, block.end) - block.first);
    } else if (position < block.end) {
      return;
    } else {
      const auto keyframe = block.keyframe == 0 ? nullptr : recording_->keyframe(block, catalog());
      states = keyframe ? *keyframe : states_from_lives(block);
    }
  }
}

model::Machines View::states_from_lives(const Block& after) const {
  model::Machines states;
  each_life_below(after.number + 1, [&](const Life& life) {
    if (life.live() && !states.live(life.slot)) {
      states.put(life.slot, {.chart = life.chart},
                 {.id = life.id, .name = life.name, .supports = life.supports, .began = life.began});
    }
    return true;
  });
  states.position = after.end;
  states.time = after.last_time;
  states.frame = after.top_frame;
  states.transitions = after.transitions;
  return states;
}

}  // namespace statescope::store
