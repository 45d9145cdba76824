#include "trace/lanes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "platform/static_mutex.hpp"

namespace statescope::detail {

constinit const Gate closed_gate;
constinit thread_local OpenRun open_run;

bool try_append_slowly(const Gate& gate, std::uint64_t& ticket, std::uint64_t word) noexcept {
  if (ticket == never) return false;
  // Tracks see their gate as const, so that they can share the closed one.
  return &gate == &closed_gate ||
         static_cast<trace::Lanes&>(const_cast<Gate&>(gate)).try_append(ticket, word);
}

}  // namespace statescope::detail

namespace statescope::trace {
namespace {

using detail::open_run;

// For scopes and epochs.
std::uint64_t unique_number() {
  static constinit std::atomic<std::uint64_t> last{0};
  return ++last;
}

struct ThisThread {
  // The lane that it used last, and whose that is.
  std::uint64_t owner = 0;
  ThreadLane* lane = nullptr;
};

constinit thread_local ThisThread this_thread;
constinit platform::StaticMutex all_lanes_mutex;
constinit Lanes* all_lanes = nullptr;

constexpr std::size_t cycles_words = 2;

std::size_t room_in(Page& chunk) { return chunk.lane.limit - chunk.end(); }

Word* put_cycles(Word* cursor) {
  cursor[0] = raw(Marker::cycles);
  cursor[1] = platform::cycles();
  return cursor + cycles_words;
}

}  // namespace

Lanes::Lanes(Spool& spool, bool clock_each_record, Hooks hooks)
    : spool_(spool), id_(unique_number()), clock_each_record_(clock_each_record), hooks_(std::move(hooks)) {
  next_epoch();
  exit_hook_ = std::make_unique<platform::ThreadExitHook>(on_thread_exit);
  static constinit std::once_flag watching_forks;
  std::call_once(watching_forks, platform::on_fork, on_fork);
  const std::lock_guard lock(all_lanes_mutex);
  next_in_process_ = std::exchange(all_lanes, this);
}

Lanes::~Lanes() {
  const std::lock_guard lock(all_lanes_mutex);
  Lanes** link = &all_lanes;
  while (*link != this) link = &(*link)->next_in_process_;
  *link = next_in_process_;
}

void Lanes::on_thread_exit(void* /*hook*/) {
  const std::lock_guard lock(all_lanes_mutex);
  for (const Lanes* lanes = all_lanes; lanes != nullptr; lanes = lanes->next_in_process_) {
    for (const auto& lane : lanes->lanes_) {
      if (lane->thread == platform::thread_id()) lane->exited = true;
    }
  }
  // A destructor that runs later, and ends a machine, gets a new lane.
  this_thread = {};
  open_run = {};
}

// The child has no sender, and shares its parent's spool, so it records nothing.
void Lanes::on_fork() {
  for (Lanes* lanes = all_lanes; lanes != nullptr; lanes = lanes->next_in_process_) {
    lanes->closed_ = true;
    lanes->next_epoch();
    lanes->spool_.disown();
  }
}

ThreadLane& Lanes::find_own_lane() {
  const std::uint64_t thread = platform::thread_id();
  const std::lock_guard lock(all_lanes_mutex);
  auto found =
      std::ranges::find_if(lanes_, [&](const auto& lane) { return lane->thread == thread && !lane->exited; });
  if (found == lanes_.end()) {
    auto lane = std::make_unique<ThreadLane>();
    lane->thread = thread;
    lane->newest = lane->oldest = &spool_.take(PageKind::chunk, 0);
    lane->unread = lane->oldest->begin();
    found = lanes_.insert(found, std::move(lane));
    if (exit_hook_) exit_hook_->watch_this_thread();
    // Threads that come and go each leave a chunk behind.
    if (lanes_.size() % 16 == 0) hooks_.filling();
  }
  this_thread.owner = id_;
  this_thread.lane = found->get();
  return **found;
}

Page& Lanes::next_chunk(ThreadLane& lane, std::size_t words) {
  while (exhausted()) hooks_.exhausted();
  if (++waiting_chunks_ % 8 == 0) hooks_.filling();
  Page& chunk = spool_.take(PageKind::chunk, words * sizeof(Word));
  lane.newest.load(std::memory_order_relaxed)->next = &chunk;
  lane.newest.store(&chunk, std::memory_order_release);
  return chunk;
}

[[gnu::always_inline]] inline std::pair<Word*, detail::Lane&> Lanes::reserve(std::uint64_t after,
                                                                             std::size_t words,
                                                                             bool setting_up) {
  ThreadLane& lane = this_thread.owner == id_ ? *this_thread.lane : find_own_lane();
  Page* const chunk = lane.newest.load(std::memory_order_relaxed);
  if (lane.epoch == epoch.load() && chunk->lane.ticket >= after && words <= room_in(*chunk)) [[likely]]
    return {chunk->end(), chunk->lane};
  return open(lane, words, setting_up);
}

std::pair<Word*, detail::Lane&> Lanes::open(ThreadLane& lane, std::size_t words, bool setting_up) {
  Page* chunk = lane.newest.load(std::memory_order_relaxed);
  if (run_header_words + words > room_in(*chunk)) chunk = &next_chunk(lane, run_header_words + words);
  // The epoch is read before the ticket is taken: a run that a cut includes then ends with that cut.
  lane.epoch = epoch.load();
  if (!clock_.ticked()) {
    clock_.follow_steady_clock(setting_up);
    lane.epoch = 0;
  }
  const RunHeader header{.ticket = tickets_.fetch_add(1), .stamp = clock_.now()};
  std::memcpy(chunk->end(), &header, sizeof header);
  chunk->lane.ticket = header.ticket;
  open_run = {.epoch = care_.load() != 0 || clock_each_record_ ? 0 : lane.epoch, .lane = &chunk->lane};
  return {chunk->end() + run_header_words, chunk->lane};
}

bool Lanes::try_append(std::uint64_t& ticket, Word word) {
  if (care_.load() != 0) return false;
  if (closed()) return true;
  auto [cursor, lane] = reserve(ticket, 1 + cycles_words, false);
  if (clock_each_record_) cursor = put_cycles(cursor);
  *cursor = word;
  ticket = lane.ticket;
  lane.cursor.store(cursor + 1, std::memory_order_release);
  return true;
}

void Lanes::append(std::uint64_t& ticket, std::span<const Entry> entries, bool setting_up) {
  if (closed() || entries.empty()) return;
  std::size_t words = cycles_words;
  for (const Entry& entry : entries) words += entry.detail.empty() ? 1 : 2 + words_for(entry.detail.size());
  auto [cursor, lane] = reserve(ticket, words, setting_up);
  if (clock_each_record_) cursor = put_cycles(cursor);
  for (const Entry& entry : entries) {
    *cursor++ = entry.word;
    if (entry.detail.empty()) continue;
    *cursor++ = raw(Marker::detail) | (Word{entry.detail.size()} << 32U);
    std::memcpy(cursor, entry.detail.data(), entry.detail.size());
    cursor += words_for(entry.detail.size());
  }
  ticket = lane.ticket;
  lane.cursor.store(cursor, std::memory_order_release);
}

void Lanes::next_epoch() { epoch.store(unique_number()); }

void Lanes::tick(Duration dt, std::optional<std::uint64_t> frame) {
  clock_.tick(dt, frame);
  next_epoch();
}

void Lanes::need_care(bool needed) {
  care_ += needed ? 1 : -1;
  next_epoch();
}

void Lanes::close() {
  closed_ = true;
  next_epoch();
  // Freed after the mutex: on Windows that waits for exiting threads, which may wait for the mutex.
  std::unique_ptr<platform::ThreadExitHook> hook;
  const std::lock_guard lock(all_lanes_mutex);
  hook = std::move(exit_hook_);
}

// A record in a run below the cut passed its check of the epoch before the new one was stored. Its
// machine's previous record was published before that, so the collector cannot see one without the other.
std::uint64_t Lanes::cut() {
  const std::uint64_t limit = tickets_.load();
  next_epoch();
  return limit;
}

void Lanes::list(std::vector<ThreadLane*>& into) {
  const std::lock_guard lock(all_lanes_mutex);
  into.clear();
  for (const auto& lane : lanes_) into.push_back(lane.get());
}

void Lanes::give_back(Page& chunk) {
  spool_.give_back(chunk);
  --waiting_chunks_;
}

void Lanes::remove(ThreadLane* lane) {
  spool_.give_back(*lane->oldest);
  const std::lock_guard lock(all_lanes_mutex);
  std::erase_if(lanes_, [&](const auto& owned) { return owned.get() == lane; });
}

}  // namespace statescope::trace
