#include "server/store/writer.hpp"

#include <algorithm>

#include "model/catalog_wire.hpp"
#include "server/store/follower.hpp"
#include "server/store/keyframe.hpp"
#include "server/store/recording.hpp"

namespace statescope::store {
namespace {

using model::Machines;

// Each view copies the tail, so one that is heavy with stamps, details or lives becomes a block early.
constexpr std::size_t max_tail_extra_bytes = std::size_t{768} * 1024;

// Small commits rewrite the same few pages, and hundreds of games must not each keep a long log of those.
// Whole blocks come from a fast game, which should seldom wait for the disk.
constexpr int log_pages_for_tail = 256;
constexpr int log_pages_for_blocks = 4096;

std::size_t extra_bytes(const Head& head) {
  return head.tail.stamps.size() * sizeof(model::Stamp) +
         head.tail.details.size() * sizeof(model::DetailRef) + head.tail.detail_bytes.size() +
         head.lives.begun.size() * sizeof(Life) + head.lives.ended.size() * sizeof(LifeChanges::Ending);
}

// What happened to lives in a gap, as far as the states on its two sides tell.
LifeChanges changes_between(const Machines& before, const Machines& after, Micros start) {
  LifeChanges changes;
  for (Slot slot = 1; slot < std::max(before.slot_count(), after.slot_count()); ++slot) {
    if (before.live(slot) && after.live(slot) && before.facts(slot).id == after.facts(slot).id) continue;
    if (before.live(slot)) changes.ended.push_back({before.facts(slot).id, before.position, start});
    if (after.live(slot)) {
      const model::Facts& facts = after.facts(slot);
      changes.begun.push_back({facts.id, facts.name, after.cells()[slot].chart, slot, facts.supports,
                               after.position, never, facts.began});
    }
  }
  std::ranges::sort(changes.begun, {}, [](const Life& life) { return std::pair(life.began, life.id); });
  return changes;
}

void save_lives(File& file, const LifeChanges& changes, Entry& entry) {
  if (changes.begun.empty() && changes.ended.empty()) return;
  entry.lives = file.add_part(pack_lives(changes));
  entry.low_id = MachineId{~std::uint64_t{0}};
  const auto include = [&](MachineId id) {
    entry.low_id = std::min(entry.low_id, id);
    entry.high_id = std::max(entry.high_id, id);
  };
  for (const Life& life : changes.begun) include(life.id);
  for (const LifeChanges::Ending& ending : changes.ended) include(ending.id);
}

}  // namespace

Writer::Writer(std::shared_ptr<Recording> recording, Sizes sizes)
    : recording_(std::move(recording)), head_(recording_->head_), file_(recording_->file_), sizes_(sizes) {
  file_.start_log();
  if (recording_->lost_tail_ && !recording_->lost_tail_saved_) {
    file_.transaction([&] {
      file_.clear_tail();
      file_.add_entry(*recording_->lost_tail_, {});
    });
    recording_->lost_tail_saved_ = true;
  }
  const View view = recording_->view();
  Machines states;
  view.advance(states, view.end());
  committed_ = view.end();
  clean_end_ = summary().ended == Ended::clean;
  if (const auto last = file_.last_keyframe(view.final_block_count())) keyframe_position_ = last->end;
  recording_->change([&](Head& head) {
    head.states = std::move(states);
    dirty_ = head.summary.ended == Ended::abrupt;
    if (dirty_) head.summary.ended = Ended::not_yet;
  });
}

const model::Catalog& Writer::catalog() const { return *head_.catalog; }
const Machines& Writer::states() const { return *head_.states; }
const Summary& Writer::summary() const { return head_.summary; }

void Writer::expect_not_ended() const {
  if (clean_end_) throw model::Malformed("this recording has ended; give each run a new recording id");
}

void Writer::extend_catalog(std::string_view definitions) {
  auto shared = std::make_shared<model::Catalog>(catalog());
  std::size_t room = recording_->catalog_room_;
  if (!model::merge_catalog(*shared, definitions, room)) return;
  expect_not_ended();
  recording_->catalog_room_ = room;
  unsaved_definitions_.emplace_back(definitions);
  dirty_ = true;
  recording_->change([&](Head& head) { head.catalog = std::move(shared); });
}

void Writer::append(const model::Records& records, std::uint32_t begin) {
  {
    const std::shared_ptr<Follower> follower = recording_->follower();
    const auto door = follower ? std::unique_lock(follower->door) : std::unique_lock<std::mutex>();
    recording_->change([&](Head& head) { head.append(records, begin, follower.get()); });
  }
  if (begin >= records.size()) return;
  dirty_ = true;
  if (head_.tail.size() < sizes_.block_records && extra_bytes(head_) < max_tail_extra_bytes) return;
  const std::uint64_t interval =
      std::max(sizes_.keyframe_records, sizes_.keyframe_records_a_machine * states().live_count());
  seal(head_.tail.end() - keyframe_position_ >= interval, summary());
}

void Writer::skip_to(Machines after, bool left_out) {
  if (head_.tail.size() != 0) seal(false, summary());
  const Machines& before = states();
  Entry gap;
  gap.number = head_.final_blocks;
  gap.first = before.position;
  gap.end = after.position;
  gap.first_time = std::min(summary().time, after.time);
  gap.last_time = after.time;
  gap.top_frame = std::max(head_.top_frame, after.frame);
  gap.transitions = after.transitions;

  Summary next = summary();
  next.position = after.position;
  next.time = std::max(next.time, after.time);
  next.frame = after.frame;
  if (!left_out) next.dropped += gap.end - gap.first;
  next.dropped_transitions += after.transitions - before.transitions;
  next.machines = after.live_count();

  save(next, [&] {
    save_lives(file_, changes_between(before, after, gap.first_time), gap);
    gap.keyframe = save_keyframe(after);
    file_.add_entry(gap, pack_step_counts({}));
  });
  recording_->change([&](Head& head) {
    head.summary = next;
    head.top_frame = gap.top_frame;
    head.states = std::move(after);
    start_tail(head);
  });
}

void Writer::mark_by_name() {
  recording_->change([](Head& head) { head.summary.by_name = true; });
}

void Writer::commit() {
  const model::Records& tail = head_.tail;
  std::string batch;
  if (committed_ < tail.end()) {
    model::Records fresh;
    fresh.first = committed_;
    fresh.append(tail, committed_ - tail.first, tail.size());
    model::encode_batch(fresh, batch);
  }
  file_.limit_log(log_pages_for_tail);
  save(summary(), [&] {
    if (!batch.empty()) file_.add_to_tail(committed_, batch);
  });
}

void Writer::close() {
  Summary last = summary();
  last.ended = clean_end_ ? Ended::clean : Ended::abrupt;
  if (head_.tail.size() != 0) {
    seal(true, last);
  } else {
    save(last, [] {});
  }
  file_.end_log();
  const std::uint64_t bytes = file_.bytes();
  recording_->change([&](Head& head) {
    head.summary = last;
    head.bytes = bytes;
    head.live = false;
  });
}

// Swaps the tail for a block. Views go on reading the tail until the block is committed.
void Writer::seal(bool with_keyframe, const Summary& summary) {
  Entry entry = head_.tail_entry();
  const std::string records = pack_records(head_.tail);
  const std::string counts = pack_step_counts(count_steps(head_.tail, catalog()));
  file_.limit_log(log_pages_for_blocks);
  save(summary, [&] {
    if (committed_ > entry.first) file_.clear_tail();
    entry.records = file_.add_part(records);
    save_lives(file_, head_.lives, entry);
    if (with_keyframe) entry.keyframe = save_keyframe(states());
    file_.add_entry(entry, counts);
  });
  recording_->change([&](Head& head) { start_tail(head); });
}

void Writer::start_tail(Head& head) const {
  ++head.final_blocks;
  head.tail.clear(committed_);
  head.lives = {};
}

void Writer::save(const Summary& summary, const std::function<void()>& add_rows) {
  std::uint64_t bytes = 0;
  file_.transaction([&] {
    for (const std::string& message : unsaved_definitions_) file_.add_definitions(message);
    add_rows();
    file_.save_summary(summary);
    bytes = file_.bytes();
  });
  unsaved_definitions_.clear();
  committed_ = summary.position;
  dirty_ = false;
  if (bytes != head_.bytes) recording_->change([&](Head& head) { head.bytes = bytes; });
}

// Takes a copy, since only a page that two Machines share is replaced, not changed in place, from then on.
PartId Writer::save_keyframe(Machines states) {  // NOLINT(performance-unnecessary-value-param)
  const std::size_t count = (states.slot_count() + Machines::page_slots - 1) / Machines::page_slots;
  pages_.resize(count);
  page_parts_.resize(count);
  for (std::size_t number = 0; number < count; ++number) {
    if (pages_[number] == states.page(number)) continue;
    pages_[number] = states.page(number);
    page_parts_[number] = file_.add_part(pack_facts(*pages_[number]));
  }
  keyframe_position_ = states.position;
  return file_.add_part(pack_keyframe(states, page_parts_));
}

}  // namespace statescope::store
