#include "server/store/recording.hpp"

#include <atomic>
#include <chrono>

#include "model/catalog_wire.hpp"
#include "model/limits.hpp"
#include "server/error.hpp"
#include "server/store/directory.hpp"
#include "server/store/keyframe.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::store {
namespace {

template <class Key, class T, class Unpack>
std::shared_ptr<const T> unless_damaged(Recent<Key, T>& cache, const Key& key, Unpack unpack,
                                        Keep keep = Keep::yes) {
  try {
    return cache.get(key, unpack, keep);
  } catch (const model::Malformed&) {
    return nullptr;
  }
}

std::size_t copy_hash(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  // libc++ counts this time in 128 bits.
  const auto written = static_cast<std::int64_t>(fs::last_write_time(path).time_since_epoch().count());
  return std::hash<std::string>()(fs::canonical(path).string() + " " + std::to_string(fs::file_size(path)) +
                                  " " + std::to_string(written));
}

}  // namespace

std::uint64_t next_version() {
  static std::atomic<std::uint64_t> last =
      std::chrono::duration_cast<Micros>(std::chrono::system_clock::now().time_since_epoch()).count();
  return ++last;
}

Recording::Recording(const std::filesystem::path& path, Access access, const std::string& name)
    : file_(path, access, name) {}

std::shared_ptr<Recording> Recording::create(const std::filesystem::path& path, std::string_view hello) {
  File::create(path, hello);
  return open(path, Access::write);
}

std::shared_ptr<Recording> Recording::open(const std::filesystem::path& path, Access access,
                                           const std::string& name) {
  const std::string shown = name.empty() ? path.string() : name;
  std::shared_ptr<Recording> recording(new Recording(path, access, shown));
  try {
    // One transaction, since a server in another process may be writing.
    recording->file_.transaction([&] { recording->load(); });
  } catch (const model::Malformed& wrong) {
    throw Error::bad_file(shown + " is damaged (" + wrong.what() + "); get another copy of it");
  }
  recording->identity_ = std::to_string(recording->nonce_) + "-" + std::to_string(copy_hash(path));
  return recording;
}

void Recording::load() {
  const File::Header header = file_.header();
  v1::Hello hello;
  if (!hello.ParseFromString(header.hello)) throw model::Malformed("its header cannot be read");
  owner_ = hello.key();
  // A clip has one tag more than its source.
  expect_labels(hello, 65);
  about_.set_id(hello.recording());
  about_.set_game(hello.game());
  about_.set_build(hello.build());
  *about_.mutable_tags() = hello.tags();
  about_.set_allow_control(hello.allow_control());
  about_.set_started(static_cast<double>(hello.started()) / 1e6);
  nonce_ = header.nonce;

  load_catalog();
  const Summary& saved = header.summary;
  const Directory directory = read_directory(file_);
  expect_time(saved.time);
  expect_intact(directory.last.end <= saved.position && saved.position < exact_limit &&
                directory.last.last_time <= saved.time && saved.ended <= Ended::abrupt &&
                std::max({saved.dropped, saved.dropped_transitions, saved.transitions}) <= saved.position);
  head_.version = next_version();
  head_.summary = saved;
  head_.bytes = file_.bytes();
  head_.notes = file_.note_count();
  head_.final_blocks = directory.blocks;
  head_.tail.first = head_.summary.position = directory.last.end;
  head_.top_frame = directory.last.top_frame;
  health_.resize(head_.final_blocks);
  opened_empty_ = saved.position == 0;
  if (saved.position != directory.last.end) load_tail(saved, directory.last);
}

// Records that need a damaged definition are then damaged too. A game that resumes sends it again.
void Recording::load_catalog() {
  model::Catalog catalog;
  for (const std::string& message : file_.definitions()) {
    try {
      // The merge leaves UTF-8 to this.
      if (v1::Catalog().ParseFromString(message)) model::merge_catalog(catalog, message, catalog_room_);
    } catch (const model::Malformed&) {
      // No writer runs out of room, and each further try would add a little more.
      if (catalog_room_ == 0) throw;
    }
  }
  head_.catalog = std::make_shared<const model::Catalog>(std::move(catalog));
}

void Recording::load_tail(const Summary& saved, const Entry& last) {
  Head whole = head_;
  try {
    View(shared_from_this(), std::make_shared<const Head>(head_)).advance(whole.states.emplace(), last.end);
    model::Records batch;
    for (const std::string& message : file_.tail()) {
      model::decode_batch(message, batch);
      expect_intact(batch.first == whole.tail.end() &&
                    whole.tail.size() + batch.size() <= max_block_records / 2);
      whole.states->check(*whole.catalog, batch);
      expect_details(*whole.catalog, batch);
      whole.append(batch, 0);
    }
    expect_intact(whole.summary.position == saved.position);
    head_ = std::move(whole);
  } catch (const model::Malformed&) {
    Entry& lost = lost_tail_.emplace();
    lost.number = head_.final_blocks++;
    lost.first = last.end;
    lost.end = head_.tail.first = head_.summary.position = saved.position;
    lost.first_time = last.last_time;
    lost.last_time = saved.time;
    lost.top_frame = head_.top_frame = std::max(last.top_frame, saved.frame);
    lost.transitions = std::clamp(saved.transitions + saved.dropped_transitions, last.transitions,
                                  last.transitions + (lost.end - lost.first));
    lost.records = lost_part;
    health_.push_back(Health::damaged);
    any_damage_ = true;
  }
}

View Recording::view() {
  const std::scoped_lock lock(mutex_);
  if (!published_) published_ = std::make_shared<const Head>(head_);
  return {shared_from_this(), published_};
}

std::uint64_t Recording::version() const {
  const std::scoped_lock lock(mutex_);
  return head_.version;
}

Summary Recording::summary() const {
  const std::scoped_lock lock(mutex_);
  return head_.summary;
}

pb::RecordingInfo Recording::info() const {
  const std::scoped_lock lock(mutex_);
  return info_at(head_);
}

pb::RecordingInfo Recording::info_at(const Head& head) const {
  const Summary& summary = head.summary;
  pb::RecordingInfo info = about_;
  info.set_live(head.live);
  info.set_pinned(head.pinned);
  if (summary.ended != Ended::not_yet) info.set_ended(summary.ended == Ended::clean ? "clean" : "abrupt");
  info.set_time(to_seconds(summary.time));
  info.set_frame(summary.frame);
  info.set_position(summary.position);
  info.set_transitions(summary.transitions);
  info.set_dropped(summary.dropped);
  info.set_dropped_transitions(summary.dropped_transitions);
  info.set_machines(summary.machines);
  info.set_bytes(head.bytes);
  return info;
}

void Recording::set_live(bool live) {
  change([&](Head& head) { head.live = live; });
}

void Recording::set_pinned(bool pinned) {
  change([&](Head& head) { head.pinned = pinned; });
}

void Recording::add_note(const Note& note) {
  file_.add_note(note);
  const std::int64_t count = file_.note_count();
  change([&](Head& head) { head.notes = std::max(head.notes, count); });
}

Entry Recording::entry(std::size_t number) {
  if (lost_tail_ && lost_tail_->number == number) return *lost_tail_;
  // Prime, so that the first probes of a binary search do not displace each other.
  constexpr std::size_t kept = 4093;
  const std::size_t place = number % kept;
  std::unique_lock lock(entries_mutex_);
  if (place >= entries_.size()) entries_.resize(place + 1);
  if (entries_[place].end != 0 && entries_[place].number == number) return entries_[place];
  lock.unlock();
  const Entry read = file_.entry(number);
  lock.lock();
  return entries_[place] = read;
}

std::shared_ptr<const model::Records> Recording::records(const Entry& entry, const model::Catalog& catalog,
                                                         Keep keep) {
  const Health known = health(entry.number);
  if (known == Health::damaged) return nullptr;
  // One for the process, so that memory does not grow with the recordings that are being viewed.
  static Recent<std::pair<std::uint64_t, PartId>, model::Records> blocks(10);
  const auto unpack = [&] {
    model::Records read = unpack_records(file_.part(entry.records), entry, catalog);
    if (known == Health::unread) expect_details(catalog, read);
    return read;
  };
  auto records = unless_damaged(blocks, {serial_, entry.records}, unpack, keep);
  const std::scoped_lock lock(mutex_);
  if (!records && health_.size() <= entry.number) health_.resize(entry.number + 1, Health::intact);
  if (entry.number < health_.size()) health_[entry.number] = records ? Health::intact : Health::damaged;
  any_damage_ = any_damage_ || !records;
  return records;
}

std::shared_ptr<const model::Machines> Recording::keyframe(const Entry& entry,
                                                           const model::Catalog& catalog) {
  return unless_damaged(keyframes_, entry.keyframe, [&] {
    return unpack_keyframe(file_.part(entry.keyframe), entry, catalog,
                           [&](PartId page) { return file_.part(page); });
  });
}

std::shared_ptr<const LifeChanges> Recording::lives(const Entry& entry, const model::Catalog& catalog) {
  return unless_damaged(lives_, entry.lives,
                        [&] { return unpack_lives(file_.part(entry.lives), entry, catalog); });
}

Recording::Health Recording::health(std::size_t block) const {
  const std::scoped_lock lock(mutex_);
  return block < health_.size() ? health_[block] : Health::intact;
}

bool Recording::any_damage() const {
  const std::scoped_lock lock(mutex_);
  return any_damage_;
}

std::shared_ptr<Follower> Recording::follower() const {
  const std::scoped_lock lock(mutex_);
  return follower_.lock();
}

std::shared_ptr<const model::Machines> Recording::last_replayed() const {
  const std::scoped_lock lock(mutex_);
  return last_replayed_;
}

void Recording::set_last_replayed(const model::Machines& states) {
  auto copy = std::make_shared<const model::Machines>(states);
  const std::scoped_lock lock(mutex_);
  last_replayed_.swap(copy);
}

View open_file(const std::filesystem::path& path) { return Recording::open(path, Access::read)->view(); }

}  // namespace statescope::store
