// Reads a window of records in either direction, by blocks or through the by-machine index.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/query/index.hpp"
#include "server/query/reader.hpp"

namespace statescope::query {

enum class Direction : std::uint8_t { forward, backward };

// Indexed by step id, and not 0 for the steps that are wanted.
using StepSet = std::vector<std::uint8_t>;

// The steps for which `wanted(step)` holds.
template <class Wanted>
[[nodiscard]] StepSet steps_where(const model::Catalog& catalog, Wanted wanted) {
  StepSet steps(catalog.step_count() + 1);
  for (std::uint32_t id = 1; id < steps.size(); ++id) steps[id] = wanted(catalog.step(StepId{id})) ? 1 : 0;
  return steps;
}

// Whether a block holds any of these steps, without decoding it.
[[nodiscard]] bool block_has(const store::View& view, std::size_t block, const StepSet& steps);

// A gap, or else entries `begin` to `end` of `records`.
struct Excerpt {
  std::optional<store::Gap> gap;
  const model::Records* records = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  // Null if `records` is a whole block.
  const Position* positions = nullptr;
  // They are known to follow the states before them.
  bool checked = false;

  [[nodiscard]] Position position(std::uint32_t index) const noexcept {
    return positions != nullptr ? positions[index] : records->first + index;
  }

  // Calls `visit(index)` for each entry until it returns false, and says whether it never did.
  template <class Visit>
  bool each(Direction direction, Visit&& visit) const {
    const bool forward = direction == Direction::forward;
    const std::uint32_t stride = forward ? 1 : ~std::uint32_t{0};
    std::uint32_t index = forward ? begin : end - 1;
    for (std::uint32_t left = end - begin; left > 0; --left, index += stride) {
      if (!visit(index)) return false;
    }
    return true;
  }
};

// Meets every gap that starts in the window, whatever else it leaves out.
class Walk {
 public:
  Walk(const Reader& reader, Window window, Direction direction);

  // From now on, gives only the records of these slots. They have none of interest outside `within`.
  void only_slots(std::vector<Slot> slots, Window within = {0, store::never});
  // From now on, may pass over blocks with none of these steps. Null stops that.
  void only_steps(const StepSet* steps) noexcept { steps_ = steps; }

  // Lasts until the next call, and is null at the end.
  [[nodiscard]] const Excerpt* next();

 private:
  bool read_section(std::size_t block);
  bool read_block(std::size_t number);
  void pick(const model::Records& records);
  bool show_picked();
  void pass(Window read, std::size_t first_block, std::size_t last_block);

  const Reader& reader_;
  // What is yet to be read.
  Window left_;
  std::optional<std::size_t> next_block_;
  Direction direction_;
  std::optional<std::vector<Slot>> slots_;
  // Names the recording and the slots, if what is picked for them is worth keeping.
  std::string slots_key_;
  std::vector<std::uint8_t> chosen_;
  Window within_{0, store::never};
  const StepSet* steps_ = nullptr;
  std::optional<std::size_t> unindexed_section_;

  std::shared_ptr<const model::Records> block_;
  std::size_t blocks_read_ = 0;
  Picked picked_;
  Excerpt excerpt_;
};

// A slot's latest record in the window whose step is wanted, unless a gap comes after it.
[[nodiscard]] std::optional<Position> find_latest(const Reader& reader, Slot slot, Window window,
                                                  const std::function<bool(StepId)>& wanted);

struct ActiveLeaf {
  Slot slot = 0;
  model::Leaf leaf;
  // The record that entered it, unless a gap hides that.
  std::optional<Position> entry;
};

// Sets the entries of leaves that are active just before `position`.
void find_entries(const Reader& reader, std::span<ActiveLeaf> leaves, Position position);

}  // namespace statescope::query
