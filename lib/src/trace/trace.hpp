// A scope's records on their way out: lanes, then batches, until they are acknowledged or dropped.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "trace/backlog.hpp"
#include "trace/collector.hpp"
#include "trace/definitions.hpp"
#include "trace/lanes.hpp"

namespace statescope::trace {

// Thread-safe. Records are lost in one place only, from the old end of the backlog: a writer that finds
// no free chunk collects for itself.
class Trace {
 public:
  struct Options {
    std::size_t buffer_bytes = 0;
    std::chrono::milliseconds wait_when_full{0};
    bool clock_each_record = false;
    Spool::Options spool{};
  };
  struct Progress {
    // After the last record collected.
    model::Position end = 0;
    model::Stamp reached;
  };

  explicit Trace(const Options& options);

  [[nodiscard]] Spool& spool() noexcept { return spool_; }
  [[nodiscard]] Lanes& lanes() noexcept { return lanes_; }
  [[nodiscard]] Definitions& definitions() noexcept { return definitions_; }

  // `wake` asks the sender to collect soon. It is called on any thread, and not after being replaced.
  void on_wake(std::function<void()> wake);
  void wake();

  // Turns published records into batches. Where writers wait for room, a full backlog takes more only
  // `regardless`.
  Progress collect(bool regardless = false);
  [[nodiscard]] Shipment from(model::Position position);
  void acknowledge(model::Position position);

  // Takes no more records, and frees writers that wait.
  void close();

 private:
  void make_room();
  [[nodiscard]] bool must_wait();

  const std::chrono::milliseconds patience_;
  Spool spool_;
  Definitions definitions_;
  Lanes lanes_;

  std::mutex wake_mutex_;
  std::function<void()> wake_;

  std::mutex mutex_;
  std::condition_variable room_;
  Backlog backlog_;
  Collector collector_;
  model::Position acknowledged_ = 0;
  // When waiting for the next acknowledgement gives way to dropping.
  std::optional<std::chrono::steady_clock::time_point> wait_until_;
};

}  // namespace statescope::trace
