// The reading side of a trace: merges the runs of all lanes into batches, in ticket order.
#pragma once

#include <functional>
#include <vector>

#include "model/records.hpp"
#include "trace/batcher.hpp"
#include "trace/lanes.hpp"

namespace statescope::trace {

// One thread uses it at a time.
class Collector {
 public:
  // `ship` gets each batch, and must put it in the spool.
  Collector(Lanes& lanes, Spool& spool, std::function<void(const model::Records&)> ship);

  // Ships all that was published before the call, and frees its chunks.
  void collect();

  // The latest moment that is whole in what has been shipped. No later record is older.
  [[nodiscard]] const model::Stamp& reached() const noexcept { return batcher_.moment.reached; }

 private:
  struct Source {
    ThreadLane* lane = nullptr;
    // Read before the two below, so that they are final if it is set.
    bool exited = false;
    const Page* newest = nullptr;
    const Word* published = nullptr;

    [[nodiscard]] const Word* end_of_oldest() const {
      return lane->oldest == newest ? published : lane->oldest->end();
    }
  };

  [[nodiscard]] bool next_run(const Source& source);
  void read_run(const Source& source);
  void read_clocks();
  void free_chunks();

  Lanes& lanes_;
  Spool& spool_;
  Batcher batcher_;
  std::vector<ThreadLane*> listed_;
  std::vector<Source> sources_;
  // Read to their end. They are the only copy until their batch is shipped.
  std::vector<Page*> finished_;

  const std::uint64_t first_cycles_ = platform::cycles();
  const Micros first_time_ = steady_now();
};

}  // namespace statescope::trace
