// Columns of numbers as byte planes, each plane one zstd frame with a checksum.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/intact.hpp"

namespace statescope::store {

// One number of each item.
template <class Items, class Pick>
std::vector<std::uint64_t> column_of(const Items& items, Pick pick) {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(items.size());
  for (const auto& item : items) {
    const auto& picked = std::invoke(pick, item);
    if constexpr (requires { picked.count(); }) {
      numbers.push_back(picked.count());
    } else {
      numbers.push_back(static_cast<std::uint64_t>(picked));
    }
  }
  return numbers;
}

class Packer {
 public:
  void column(std::span<const std::uint32_t> numbers);
  void column(std::span<const std::uint64_t> numbers);
  // For numbers that lie near the one before.
  void differences(std::vector<std::uint64_t> numbers);
  void bytes(std::string_view plane);

  [[nodiscard]] std::string take() { return std::move(packed_); }

 private:
  template <class T>
  void planes(std::span<const T> numbers);

  std::string packed_;
  std::string plane_;
};

// Reads back in the same order. Throws model::Malformed for damage.
class Unpacker {
 public:
  explicit Unpacker(std::string_view packed) : rest_(packed) {}

  // A frame may declare any size. From now on, a longer column or plane than this counts as damage.
  void at_most(std::size_t size) noexcept { limit_ = size; }

  void column(std::vector<std::uint32_t>& numbers);
  void column(std::vector<std::uint64_t>& numbers);
  [[nodiscard]] std::vector<std::uint64_t> differences();
  void bytes(std::string& plane);

 private:
  template <class T>
  void planes(std::vector<T>& numbers);

  std::string_view rest_;
  std::size_t limit_ = std::size_t{256} << 20U;
  std::string plane_;
};

}  // namespace statescope::store
