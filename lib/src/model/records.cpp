#include "model/records.hpp"

#include <algorithm>

namespace statescope::model {

std::span<const Stamp> Records::stamps_from(std::uint32_t index) const {
  return {std::ranges::upper_bound(stamps, index, {}, &Stamp::end), stamps.end()};
}

std::span<const DetailRef> Records::details_from(std::uint32_t index) const {
  return {std::ranges::lower_bound(details, index, {}, &DetailRef::index), details.end()};
}

const Stamp& Records::stamp_of(std::uint32_t index) const { return stamps_from(index).front(); }

Micros Records::wall_of(std::uint32_t index) const {
  return stamp_of(index).wall + Micros(wall_offsets.empty() ? 0 : wall_offsets[index]);
}

std::string_view Records::detail_of(std::uint32_t index) const {
  const auto rest = details_from(index);
  return !rest.empty() && rest.front().index == index ? bytes_of(rest.front()) : std::string_view();
}

void Records::stamp(Stamp stamp) {
  if (!stamps.empty()) {
    stamp.end = stamps.back().end;
    if (stamp == stamps.back()) stamps.pop_back();
  }
  stamp.end = size();
  stamps.push_back(stamp);
}

void Records::add_detail(std::string_view bytes) {
  details.push_back({.index = size() - 1,
                     .offset = static_cast<std::uint32_t>(detail_bytes.size()),
                     .size = static_cast<std::uint32_t>(bytes.size())});
  detail_bytes += bytes;
}

void Records::append(const Records& other, std::uint32_t begin, std::uint32_t end) {
  const std::uint32_t base = size();
  if (!other.wall_offsets.empty()) {
    wall_offsets.resize(base);
    wall_offsets.insert(wall_offsets.end(), other.wall_offsets.begin() + begin,
                        other.wall_offsets.begin() + end);
  }
  std::uint32_t next = begin;
  for (const Stamp& theirs : other.stamps_from(begin)) {
    const std::uint32_t stop = std::min(theirs.end, end);
    if (stop == next) continue;
    slots.insert(slots.end(), other.slots.begin() + next, other.slots.begin() + stop);
    steps.insert(steps.end(), other.steps.begin() + next, other.steps.begin() + stop);
    stamp(theirs);
    next = stop;
    if (next == end) break;
  }
  if (!wall_offsets.empty()) wall_offsets.resize(size());
  for (const DetailRef& detail : other.details_from(begin)) {
    if (detail.index >= end) break;
    add_detail(other.bytes_of(detail));
    details.back().index = base + (detail.index - begin);
  }
}

void Records::clear(Position new_first) {
  first = new_first;
  slots.clear();
  steps.clear();
  wall_offsets.clear();
  stamps.clear();
  details.clear();
  detail_bytes.clear();
}

}  // namespace statescope::model
