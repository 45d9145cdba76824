// The reading side of a trace: merges the runs of all lanes into batches, in ticket order.
#pragma once

#include <functional>
#include <vector>

#include "model/records.hpp"
#include "trace/lanes.hpp"

namespace statescope::trace {

// One thread uses it at a time.
class Collector {
 public:
  // `ship` gets each batch. Encoded, it fits one message.
  Collector(Lanes& lanes, std::function<void(const model::Records&)> ship);

  // Ships all that was published before the call, and frees its chunks.
  void collect();

  // The latest moment that is whole in what has been shipped. No later record is older.
  [[nodiscard]] const model::Stamp& reached() const noexcept { return reached_; }

 private:
  struct Source {
    ThreadLane* lane = nullptr;
    const Word* published = nullptr;
    // Read before `published`, so that it is final if this is set.
    bool exited = false;
  };
  // A reading of both clocks.
  struct Anchor {
    std::uint64_t cycles = 0;
    Micros steady{};
    Micros wall{};
  };

  [[nodiscard]] bool next_run(const Source& source);
  void read_run(const Source& source);
  void add_records(const Word* begin, const Word* end);
  [[nodiscard]] const Word* add_clocked(const Word* begin, const Word* end, model::Stamp& stamp);
  void read_clocks();
  void ship();

  Lanes& lanes_;
  std::function<void(const model::Records&)> ship_;
  model::Records batch_;
  model::Stamp reached_;
  std::vector<ThreadLane*> listed_;
  std::vector<Source> sources_;

  Anchor first_;
  Anchor latest_;
  double micros_per_cycle_ = 0;
  std::uint32_t wall_offset_ = 0;
};

}  // namespace statescope::trace
