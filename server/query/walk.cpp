#include "server/query/walk.hpp"

#include <unordered_map>

#include "server/query/memo.hpp"

namespace statescope::query {
namespace {

// Each slot costs two reads of each section's index, so past this many the blocks are quicker.
constexpr std::size_t most_indexed_slots = 256;
constexpr std::size_t most_kept_blocks = 8;
constexpr std::size_t most_kept_picks = 2'048;
// With a stamp of its own, and a detail.
constexpr std::size_t bytes_a_pick = 64;
constexpr Position recent_records = 65'536;
constexpr Position followed_records = 1'000'000;

}  // namespace

bool block_has(const store::View& view, std::size_t block, const StepSet& steps) {
  return std::ranges::any_of(view.step_counts(block), [&](const store::StepCount& used) {
    return raw(used.step) < steps.size() && steps[raw(used.step)] != 0;
  });
}

Walk::Walk(const Reader& reader, Window window, Direction direction)
    : reader_(reader), left_(window.cut_to({0, reader.view.end()})), direction_(direction) {}

void Walk::only_slots(std::vector<Slot> slots, Window within) {
  std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  // One entry more, which stands for every higher slot.
  chosen_.assign(slots.empty() ? 1 : std::size_t{slots.back()} + 2, 0);
  for (const Slot slot : slots) chosen_[slot] = 1;
  slots_key_.clear();
  if (slots.size() <= most_indexed_slots && reader_.view.block_count() > reader_.view.final_block_count()) {
    slots_key_ = reader_.identity;
    for (const Slot slot : slots) slots_key_ += '/' + std::to_string(slot);
  }
  slots_ = std::move(slots);
  within_ = within;
}

const Excerpt* Walk::next() {
  while (!left_.empty()) {
    reader_.check_stop();
    excerpt_ = {};
    if (!next_block_)
      next_block_ = reader_.view.block_at(direction_ == Direction::forward ? left_.first : left_.end - 1);
    if (read_section(*next_block_) ? show_picked() : read_block(*next_block_)) return &excerpt_;
  }
  return nullptr;
}

void Walk::pass(Window read, std::size_t first_block, std::size_t last_block) {
  if (direction_ == Direction::forward) {
    left_.first = read.end;
    next_block_ = last_block + 1;
  } else {
    left_.end = read.first;
    next_block_ = first_block - 1;
  }
}

// Picks from all that is left of the block's section at once, if the index can.
bool Walk::read_section(std::size_t block) {
  const store::View& view = reader_.view;
  const std::size_t section = block / section_blocks;
  const std::size_t last_block = (section + 1) * section_blocks - 1;
  if (!slots_ || slots_->size() > most_indexed_slots || last_block >= view.final_block_count() ||
      unindexed_section_ == section) {
    return false;
  }
  unindexed_section_ = section;
  const store::Block last = view.block(last_block);
  const Window whole{view.block(section * section_blocks).first, last.end};

  const Window wanted = whole.cut_to(left_).cut_to(within_);
  // Building costs a few scans of the section, which a glance at one corner would not repay.
  // Nor would the views that follow a live game, which soon leave the section behind.
  const bool build = !wanted.empty() && (wanted.end - wanted.first) * 2 >= whole.end - whole.first &&
                     (view.end() - whole.end > followed_records || !view.info().live());
  if (wanted.empty() ||
      !read_index(reader_, {section, whole, last.last_time}, *slots_, wanted, build, picked_))
    return false;
  pass(whole, section * section_blocks, last_block);
  return true;
}

bool Walk::read_block(std::size_t number) {
  const store::View& view = reader_.view;
  const store::Block block = view.block(number);
  const Window read = left_.cut_to({block.first, block.end});
  pass(read, number, number);
  const Window wanted = read.cut_to(within_);
  // Freed first, so that the next block lands in memory that is still in the processor's cache.
  block_ = nullptr;
  // A view that follows a game asks for the same machines' last few blocks again and again.
  static Memo<Picked> picks(std::size_t{2} << 20U);
  const bool followed = !slots_key_.empty() && wanted.end - wanted.first == block.end - block.first &&
                        number < view.final_block_count();
  const std::string key = followed ? slots_key_ + cache_name("picks", wanted, block.last_time) : "";
  if (const auto known = followed ? picks.find(key) : nullptr) {
    picked_ = *known;
    return show_picked();
  }
  if (!wanted.empty() && (steps_ == nullptr || block_has(view, number, *steps_)))
    block_ = view.records(number, ++blocks_read_ > most_kept_blocks ? store::Keep::no : store::Keep::yes);
  if (!block_) {
    if (read.first == block.first) excerpt_.gap = view.gap_in(number);
    return excerpt_.gap.has_value();
  }
  excerpt_.records = block_.get();
  excerpt_.checked = view.checked();
  excerpt_.begin = wanted.first - block.first;
  excerpt_.end = wanted.end - block.first;
  if (!slots_) return true;
  pick(*block_);
  if (followed && picked_.records.size() <= most_kept_picks)
    picks.keep(key, picked_, picked_.records.size() * bytes_a_pick + picked_.records.detail_bytes.size());
  return show_picked();
}

void Walk::pick(const model::Records& records) {
  picked_.clear();
  const Slot* const slots = records.slots.data();
  const std::uint8_t* const chosen = chosen_.data();
  const Slot beyond = chosen_.size() - 1;
  const model::Stamp* stamp = records.stamps_from(excerpt_.begin).data();
  for (std::uint32_t index = excerpt_.begin, end = excerpt_.end; index < end; ++index) {
    if (chosen[std::min(slots[index], beyond)] == 0) continue;
    while (stamp->end <= index) ++stamp;
    picked_.add(records.first + index, slots[index], records.steps[index], *stamp,
                records.wall_offsets.empty() ? 0 : records.wall_offsets[index], records.detail_of(index));
  }
}

bool Walk::show_picked() {
  excerpt_ = {
      .records = &picked_.records, .end = picked_.records.size(), .positions = picked_.positions.data()};
  return excerpt_.end > 0;
}

std::optional<Position> find_latest(const Reader& reader, Slot slot, Window window,
                                    const std::function<bool(StepId)>& wanted) {
  Walk walk(reader, window, Direction::backward);
  walk.only_slots({slot});
  std::optional<Position> found;
  while (const Excerpt* excerpt = found ? nullptr : walk.next()) {
    if (excerpt->gap) break;
    excerpt->each(Direction::backward, [&](std::uint32_t index) {
      if (wanted(excerpt->records->step(index))) found = excerpt->position(index);
      return !found;
    });
  }
  return found;
}

void find_entries(const Reader& reader, std::span<ActiveLeaf> leaves, Position position) {
  const auto enters = [&](StepId step, const ActiveLeaf& active) {
    const model::Move& move = reader.catalog.moves()[raw(step)];
    return is_change(move.kind) && move.to == active.leaf.state;
  };
  // In a busy game most were entered a moment ago, and one pass finds them all.
  std::unordered_multimap<Slot, ActiveLeaf*> by_slot;
  std::vector<Slot> slots;
  for (ActiveLeaf& active : leaves) slots.push_back(by_slot.emplace(active.slot, &active)->first);
  Walk walk(reader, {position - std::min(position, recent_records), position}, Direction::backward);
  walk.only_slots(std::move(slots));
  while (const Excerpt* excerpt = by_slot.empty() ? nullptr : walk.next()) {
    if (excerpt->gap) break;
    excerpt->each(Direction::backward, [&](std::uint32_t index) {
      for (auto [next, end] = by_slot.equal_range(excerpt->records->slots[index]); next != end;) {
        const bool found = enters(excerpt->records->step(index), *next->second);
        if (found) next->second->entry = excerpt->position(index);
        next = found ? by_slot.erase(next) : std::next(next);
      }
      return !by_slot.empty();
    });
  }

  // The others are looked up by their times, in order, so that neighbours share a decoded block.
  std::vector<ActiveLeaf*> older;
  older.reserve(by_slot.size());
  for (const auto& [slot, active] : by_slot) older.push_back(active);
  std::ranges::sort(older, {}, [](const ActiveLeaf* active) { return active->leaf.since; });
  for (ActiveLeaf* active : older) {
    active->entry =
        find_latest(reader, active->slot, reader.window_at(active->leaf.since).cut_to({0, position}),
                    [&](StepId step) { return enters(step, *active); });
  }
}

}  // namespace statescope::query
