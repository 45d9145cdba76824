// Consecutive records as columns: a batch or a block, decoded.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "statescope/definitions.hpp"

namespace statescope::model {

// A record's ordinal in its recording.
using Position = std::uint64_t;
using Slot = std::uint32_t;

// When the records from the previous stamp's `end` up to this one's happened. There may be none.
struct Stamp {
  std::uint32_t end = 0;
  Micros time{};
  std::uint64_t frame = 0;
  Micros wall{};

  friend bool operator==(const Stamp&, const Stamp&) = default;
};

struct DetailRef {
  std::uint32_t index = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct Records {
  Position first = 0;
  std::vector<Slot> slots;
  std::vector<std::uint32_t> steps;
  // Empty, or for each record the microseconds after its stamp's wall time.
  std::vector<std::uint32_t> wall_offsets;
  // The last one ends at size().
  std::vector<Stamp> stamps;
  // By rising index. Each is a Detail message without its `index`, in `detail_bytes`.
  std::vector<DetailRef> details;
  std::string detail_bytes;

  [[nodiscard]] std::uint32_t size() const noexcept { return slots.size(); }
  [[nodiscard]] Position end() const noexcept { return first + size(); }
  [[nodiscard]] StepId step(std::uint32_t index) const { return StepId{steps[index]}; }

  // These three search, so a loop over many records walks `stamps` and `details` instead.
  [[nodiscard]] const Stamp& stamp_of(std::uint32_t index) const;
  [[nodiscard]] Micros wall_of(std::uint32_t index) const;
  // Empty if the record has none.
  [[nodiscard]] std::string_view detail_of(std::uint32_t index) const;

  // The stamps and details from those of record `index` on.
  [[nodiscard]] std::span<const Stamp> stamps_from(std::uint32_t index) const;
  [[nodiscard]] std::span<const DetailRef> details_from(std::uint32_t index) const;
  [[nodiscard]] std::string_view bytes_of(const DetailRef& detail) const {
    return std::string_view(detail_bytes).substr(detail.offset, detail.size);
  }

  // Gives the records since the last stamp this one, whose `end` is ignored. An equal stamp is extended.
  void stamp(Stamp stamp);
  // Gives the last record this detail.
  void add_detail(std::string_view bytes);
  // Appends records `begin` to `end` of another, with their stamps. Stamps of no record are left out.
  void append(const Records& other, std::uint32_t begin, std::uint32_t end);
  // Keeps the memory.
  void clear(Position new_first);
};

// The protocol's Batch message. Decoding reuses the memory of `into`, and throws Malformed for columns
// that disagree, times that decrease and details out of order. Machines::check does the rest.
void encode_batch(const Records& records, std::string& append_to);
void decode_batch(std::string_view message, Records& into);

}  // namespace statescope::model
