#include "server/store/directory.hpp"

#include <algorithm>

#include "server/store/intact.hpp"

namespace statescope::store {

Directory read_directory(File& file) {
  Directory found;
  PartId top_part = 0;
  file.each_entry([&](const Entry& entry) {
    const Entry& before = found.last;
    const std::uint64_t size = entry.end - entry.first;
    expect_intact(entry.number == found.blocks && entry.first == before.end && entry.first < entry.end &&
                  entry.end < exact_limit &&
                  (entry.dropped || entry.records == lost_part || size <= max_block_records));
    expect_time(entry.last_time);
    expect_intact(before.last_time <= entry.first_time && entry.first_time <= entry.last_time &&
                  before.top_frame <= entry.top_frame && entry.transitions - before.transitions <= size);
    // Rows that shared a part would make a small file stand for any amount of work.
    const PartId floor = top_part;
    for (const PartId part : {entry.records == lost_part ? 0 : entry.records, entry.lives, entry.keyframe}) {
      expect_intact(part == 0 || part > floor);
      top_part = std::max(top_part, part);
    }
    found.last = entry;
    ++found.blocks;
  });
  return found;
}

}  // namespace statescope::store
