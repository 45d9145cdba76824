// Packs the runs of chunks into batches, for a running game's collector and for a dead one's spool.
#pragma once

#include <functional>
#include <utility>

#include "model/records.hpp"
#include "trace/chunk.hpp"

namespace statescope::trace {

class Batcher {
 public:
  // `ship` gets each batch. Encoded, it fits one message.
  explicit Batcher(std::function<void(const model::Records&)> ship, model::Position first = 0)
      : ship_(std::move(ship)), batch_{.first = first} {}

  // No record is given an earlier stamp than `reached`, which follows them.
  Moment moment;

  // Takes the entries up to the next run's header, and gives that, or `end`. Call `ship_if_full` after it.
  // Throws model::Malformed for words that no thread wrote, after which the batcher is of no use.
  const Word* add_run(model::Stamp stamp, const Word* word, const Word* end);
  void ship_if_full();
  void ship();

  [[nodiscard]] const model::Records& batch() const noexcept { return batch_; }

 private:
  void add_records(const Word* begin, const Word* end);
  [[nodiscard]] const Word* add_clocked(const Word* begin, const Word* end, model::Stamp& stamp);

  std::function<void(const model::Records&)> ship_;
  model::Records batch_;
  std::uint32_t wall_offset_ = 0;
};

}  // namespace statescope::trace
