// A view's directory: blocks, places and gaps.
#include "server/store/view.hpp"

#include <algorithm>

#include "model/limits.hpp"
#include "server/store/recording.hpp"

namespace statescope::store {

View::View(std::shared_ptr<Recording> recording, std::shared_ptr<const Head> head)
    : recording_(std::move(recording)), head_(std::move(head)) {}

pb::RecordingInfo View::info() const { return recording_->info_at(*head_); }
std::uint64_t View::version() const { return head_->version; }
std::string View::identity() const { return recording_->identity_; }
const model::Catalog& View::catalog() const { return *head_->catalog; }
Position View::end() const { return head_->summary.position; }
Micros View::time() const { return head_->summary.time; }
std::uint64_t View::frame() const { return head_->summary.frame; }
std::vector<Note> View::notes() const { return recording_->file_.notes(head_->notes); }

View View::newest() const { return recording_->view(); }

void View::set_follower(std::weak_ptr<Follower> follower) const {
  const std::scoped_lock lock(recording_->mutex_);
  recording_->follower_ = std::move(follower);
}

std::size_t View::block_count() const { return head_->final_blocks + (head_->tail.size() == 0 ? 0 : 1); }
std::size_t View::final_block_count() const { return head_->final_blocks; }

Entry View::entry(std::size_t number) const {
  if (number >= block_count()) throw std::out_of_range("no block " + std::to_string(number));
  return number < head_->final_blocks ? recording_->entry(number) : head_->tail_entry();
}

Block View::block(std::size_t number) const { return entry(number); }

// The first block that is `beyond`, which all later ones are too.
template <class Beyond>
std::size_t View::first_block(Beyond beyond) const {
  std::size_t low = 0;
  for (std::size_t high = block_count(); low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    if (beyond(entry(middle))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

std::size_t View::block_at(Position position) const {
  if (position >= head_->tail.first) return position < end() ? head_->final_blocks : block_count();
  return first_block([&](const Block& block) { return block.end > position; });
}

std::shared_ptr<const model::Records> View::records(std::size_t number, Keep keep) const {
  const Entry found = entry(number);
  if (number == head_->final_blocks) return {head_, &head_->tail};
  return found.dropped ? nullptr : recording_->records(found, catalog(), keep);
}

bool View::checked() const { return recording_->opened_empty_ && !recording_->any_damage(); }

std::vector<StepCount> View::step_counts(std::size_t number) const {
  if (number < head_->final_blocks) {
    try {
      return unpack_step_counts(recording_->file_.step_counts(number), catalog());
    } catch (const model::Malformed&) {  // NOLINT(bugprone-empty-catch): they are counted afresh below.
    }
  }
  const auto held = records(number);
  return held ? count_steps(*held, catalog()) : std::vector<StepCount>();
}

// The place before the first stamp of a block that is `beyond`. A gap is such a place from its start on.
template <class Beyond>
Place View::place_in(std::size_t number, Beyond beyond) const {
  Place place{.position = end()};
  if (number < block_count()) {
    const auto held = records(number);
    if (!held) {
      place.position = entry(number).first;
      place.gap = gap_in(number);
    } else if (const auto stamp = std::ranges::find_if(held->stamps, beyond); stamp != held->stamps.begin()) {
      return {held->first + stamp[-1].end, stamp[-1].time, stamp[-1].frame};
    } else {
      place.position = held->first;
    }
  }
  if (number != 0) {
    const Entry before = entry(number - 1);
    const auto held = records(number - 1);
    place.time = before.last_time;
    place.frame = held ? held->stamps.back().frame : before.top_frame;
  }
  return place;
}

Place View::after_time(Micros time) const {
  const std::size_t number = first_block([&](const Block& block) { return block.last_time > time; });
  Place place = place_in(number, [&](const model::Stamp& stamp) { return stamp.time > time; });
  if (place.gap && time < place.gap->start_time) place.gap.reset();
  return place;
}

Place View::after_frame(std::uint64_t frame) const {
  const std::size_t number = first_block([&](const Block& block) { return block.top_frame > frame; });
  Place place = place_in(number, [&](const model::Stamp& stamp) { return stamp.frame > frame; });
  if (place.gap && frame < place.frame) place.gap.reset();
  return place;
}

std::optional<Gap> View::gap_in(std::size_t number) const {
  if (number >= head_->final_blocks) return std::nullopt;
  const Entry found = entry(number);
  if (!found.dropped && (recording_->health(number) == Recording::Health::intact || records(number))) {
    return std::nullopt;
  }
  return Gap{found.first, found.end, found.first_time, found.last_time, !found.dropped};
}

std::vector<Gap> View::gaps(Position first, Position end) const {
  std::vector<Gap> found;
  if (first >= end) return found;
  const std::size_t stop = std::min(block_at(end - 1) + 1, head_->final_blocks);
  for (std::size_t number = block_at(first); number < stop; ++number) {
    // A clip may start with a gap, though nothing was dropped.
    if (number != 0 && head_->summary.dropped == 0 && recording_->health(number) == Recording::Health::intact)
      continue;
    if (const auto gap = gap_in(number)) found.push_back(*gap);
  }
  return found;
}

}  // namespace statescope::store
