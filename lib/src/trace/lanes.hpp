// The writing side of a trace: a lane of chunks for each thread. statescope/detail/lane.hpp explains
// runs, tickets and epochs.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/platform.hpp"
#include "statescope/detail/lane.hpp"
#include "trace/chunk.hpp"
#include "trace/game_clock.hpp"
#include "trace/spool.hpp"

namespace statescope::trace {

struct ThreadLane {
  // The writer's.
  std::uint64_t thread = 0;
  std::uint64_t epoch = 0;
  std::atomic<Page*> newest{nullptr};
  std::atomic<bool> exited{false};

  // The collector's, on a cache line of their own.
  alignas(64) Page* oldest = nullptr;
  const Word* unread = nullptr;
  RunHeader run;
};

// One record to write, with its Detail message if it has one.
struct Entry {
  Word word = 0;
  std::string_view detail{};
};

class Lanes : public detail::Gate {
 public:
  struct Hooks {
    // Chunks are filling up: the collector should run soon.
    std::function<void()> filling;
    // Too many chunks are waiting: collect now, on this thread.
    std::function<void()> exhausted;
  };

  Lanes(Spool& spool, bool clock_each_record, Hooks hooks);
  ~Lanes();

  // Publishes the entries together, after the run with `ticket`, which becomes that of their own.
  // `setting_up` is GameClock's.
  void append(std::uint64_t& ticket, std::span<const Entry> entries, bool setting_up = false);
  // The fast path's second try.
  [[nodiscard]] bool try_append(std::uint64_t& ticket, Word word);

  void tick(Duration dt, std::optional<std::uint64_t> frame);
  [[nodiscard]] GameClock& clock() noexcept { return clock_; }

  // While there are more calls with true than with false, the fast path refuses every record.
  void need_care(bool needed);
  // From now on records are thrown away.
  void close();
  [[nodiscard]] bool closed() const noexcept { return closed_.load(); }

  // For the collector. Ends all runs, and gives the ticket below which their published parts may be read.
  [[nodiscard]] std::uint64_t cut();
  void list(std::vector<ThreadLane*>& into);
  void remove(ThreadLane* lane);
  void give_back(Page& chunk);
  [[nodiscard]] bool exhausted() const noexcept { return waiting_chunks_.load() >= max_waiting_chunks; }

 private:
  static void on_thread_exit(void* /*hook*/);
  static void on_fork();
  ThreadLane& find_own_lane();
  // Gives where to write, and the place whose cursor then publishes it.
  std::pair<Word*, detail::Lane&> reserve(std::uint64_t after, std::size_t words, bool setting_up);
  // The same in a new run.
  [[nodiscard]] std::pair<Word*, detail::Lane&> open(ThreadLane& lane, std::size_t words, bool setting_up);
  Page& next_chunk(ThreadLane& lane, std::size_t words);
  void next_epoch();

  Spool& spool_;
  const std::uint64_t id_;
  const bool clock_each_record_;
  const Hooks hooks_;
  std::atomic<int> care_{0};
  std::atomic<bool> closed_{false};
  GameClock clock_;
  alignas(64) std::atomic<std::uint64_t> tickets_{1};
  std::atomic<std::size_t> waiting_chunks_{0};

  // These two are guarded by one mutex for all scopes, since a thread may exit as a scope goes away.
  std::vector<std::unique_ptr<ThreadLane>> lanes_;
  Lanes* next_in_process_ = nullptr;
  std::unique_ptr<platform::ThreadExitHook> exit_hook_;
};

}  // namespace statescope::trace
