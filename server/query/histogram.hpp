// Counts lengths in 64 buckets for each power of two, so a bucket's middle is within 0.8% of all in it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace statescope::query {

class Histogram {
 public:
  // A bucket above 48 bits of count.
  using Entry = std::uint64_t;

  void add_length(std::uint64_t length) {
    const std::uint64_t shift =
        std::max<std::uint64_t>(std::bit_width(length), fraction_bits + 1) - fraction_bits - 1;
    add(((shift << fraction_bits) + (length >> shift)) << count_bits | 1U);
  }

  void add(Entry entry) {
    count_ += entry & count_mask;
    if (entry >> count_bits < table_.size()) [[likely]] {
      table_[entry >> count_bits] += entry & count_mask;
      return;
    }
    loose_.push_back(entry);
    if (loose_.size() < most_loose) return;
    table_.resize((std::ranges::max(loose_) >> count_bits) + 1);
    for (const Entry each : loose_) table_[each >> count_bits] += each & count_mask;
    loose_.clear();
  }

  [[nodiscard]] std::uint64_t count() const noexcept { return count_; }

  // By rising bucket. One may come several times.
  [[nodiscard]] std::vector<Entry> entries() const {
    std::vector<Entry> all;
    for (std::uint64_t bucket = 0; bucket < table_.size(); ++bucket) {
      if (table_[bucket] != 0) all.push_back(bucket << count_bits | table_[bucket]);
    }
    all.insert(all.end(), loose_.begin(), loose_.end());
    std::sort(all.end() - std::ssize(loose_), all.end());
    return all;
  }

  // The middle of the bucket that holds the length of this rank, from 1 for the shortest.
  [[nodiscard]] double length_at(std::uint64_t rank) const {
    std::uint64_t bucket = 0;
    std::uint64_t seen = 0;
    for (const Entry entry : entries()) {
      if (seen >= rank) break;
      bucket = entry >> count_bits;
      seen += entry & count_mask;
    }
    const std::uint64_t shift = std::max<std::uint64_t>(bucket >> fraction_bits, 1) - 1;
    const std::uint64_t low = (bucket - (shift << fraction_bits)) << shift;
    return static_cast<double>(low) + static_cast<double>((std::uint64_t{1} << shift) - 1) / 2;
  }

 private:
  static constexpr unsigned fraction_bits = 6;
  static constexpr unsigned count_bits = 48;
  static constexpr std::uint64_t count_mask = (std::uint64_t{1} << count_bits) - 1;
  static constexpr std::size_t most_loose = 256;

  std::uint64_t count_ = 0;
  // By bucket. It takes some 8 kB, and a game may have thousands of states with a few stays each.
  std::vector<std::uint64_t> table_;
  // Those beyond it.
  std::vector<Entry> loose_;
};

}  // namespace statescope::query
