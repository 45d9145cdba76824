// A view's lives. Blocks are read from the last back, so that each ending is met before its beginning and
// memory follows the number of machines that are live at once.
#include <algorithm>
#include <unordered_map>

#include "server/store/recording.hpp"

namespace statescope::store {
namespace {

Life with_ending(Life life, const LifeChanges::Ending& ending) {
  life.end = ending.end;
  life.ended = ending.time;
  return life;
}

}  // namespace

// Visits the blocks before `below`, or only those that may name `id`, until `visit` returns false.
void View::each_change(std::size_t below, std::optional<MachineId> id,
                       const std::function<bool(const LifeChanges&)>& visit) const {
  if (below > head_->final_blocks && !visit(head_->lives)) return;
  File& file = recording_->file_;
  for (auto found = file.last_lives(std::min(below, head_->final_blocks)); found;
       found = file.last_lives(found->number)) {
    if (id && (*id < found->low_id || *id > found->high_id)) continue;
    const auto changes = recording_->lives(*found, catalog());
    if (changes && !visit(*changes)) return;
  }
}

void View::each_life_below(std::size_t below, const std::function<bool(const Life&)>& visit) const {
  std::unordered_map<MachineId, LifeChanges::Ending> endings;
  each_change(below, std::nullopt, [&](const LifeChanges& changes) {
    for (const LifeChanges::Ending& ending : changes.ended) endings[ending.id] = ending;
    expect_intact(endings.size() <= 2 * model::max_slots);
    return std::all_of(changes.begun.rbegin(), changes.begun.rend(), [&](const Life& life) {
      const auto ending = endings.extract(life.id);
      return ending ? visit(with_ending(life, ending.mapped())) : visit(life);
    });
  });
}

void View::each_life(const std::function<bool(const Life&)>& visit) const {
  each_life_below(block_count(), visit);
}

std::optional<Life> View::life(MachineId id) const {
  std::optional<LifeChanges::Ending> ending;
  std::optional<Life> found;
  each_change(block_count(), id, [&](const LifeChanges& changes) {
    const auto ended = std::ranges::find(changes.ended, id, &LifeChanges::Ending::id);
    if (ended != changes.ended.end()) ending = *ended;
    const auto begun = std::ranges::find(changes.begun, id, &Life::id);
    if (begun != changes.begun.end()) found = ending ? with_ending(*begun, *ending) : *begun;
    return !found;
  });
  return found;
}

}  // namespace statescope::store
