#include "server/store/planes.hpp"

#include <zstd.h>

#include <bit>
#include <list>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

namespace statescope::store {
namespace {

// A context holds up to half a megabyte, and each game has a thread, so threads borrow them.
template <class Context, Context* (*make)(), std::size_t (*destroy)(Context*)>
class Borrowed {
 public:
  Borrowed() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) spare_.emplace_back(make(), destroy);
    held_.splice(held_.end(), spare_, spare_.begin());
  }
  ~Borrowed() {
    const std::scoped_lock lock(mutex_);
    spare_.splice(spare_.begin(), held_);
  }

  [[nodiscard]] Context* get() const { return held_.front().get(); }

 private:
  using Contexts = std::list<std::unique_ptr<Context, decltype(destroy)>>;
  static inline std::mutex mutex_;
  static inline Contexts spare_;
  Contexts held_;
};

ZSTD_CCtx* new_compressor() {
  ZSTD_CCtx* const made = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(made, ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(made, ZSTD_c_checksumFlag, 1);
  return made;
}

using Compressor = Borrowed<ZSTD_CCtx, new_compressor, ZSTD_freeCCtx>;
using Decompressor = Borrowed<ZSTD_DCtx, ZSTD_createDCtx, ZSTD_freeDCtx>;

}  // namespace

void Packer::bytes(std::string_view plane) {
  const std::size_t start = packed_.size();
  packed_.resize(start + ZSTD_compressBound(plane.size()));
  const std::size_t size = ZSTD_compress2(Compressor().get(), packed_.data() + start, packed_.size() - start,
                                          plane.data(), plane.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed_.resize(start + size);
}

template <class T>
void Packer::planes(std::span<const T> numbers) {
  T bits = 1;
  for (const T number : numbers) bits |= number;
  const auto width = static_cast<unsigned>(std::bit_width(bits) + 7) / 8;
  packed_.push_back(static_cast<char>(width));
  plane_.resize(numbers.size());
  char* const plane = plane_.data();
  for (unsigned shift = 0; shift < width * 8; shift += 8) {
    for (std::size_t i = 0; i < numbers.size(); ++i) plane[i] = static_cast<char>(numbers[i] >> shift);
    bytes(plane_);
  }
}

void Packer::column(std::span<const std::uint32_t> numbers) { planes(numbers); }
void Packer::column(std::span<const std::uint64_t> numbers) { planes(numbers); }

void Packer::differences(std::vector<std::uint64_t> numbers) {
  std::uint64_t previous = 0;
  for (std::uint64_t& number : numbers) {
    const std::uint64_t difference = number - std::exchange(previous, number);
    number = (difference << 1U) ^ (0 - (difference >> 63U));
  }
  column(numbers);
}

void Unpacker::bytes(std::string& plane) {
  const std::size_t packed = ZSTD_findFrameCompressedSize(rest_.data(), rest_.size());
  const auto size = ZSTD_getFrameContentSize(rest_.data(), rest_.size());
  expect_intact(ZSTD_isError(packed) == 0 && size <= limit_);
  plane.resize(size);
  expect_intact(ZSTD_decompressDCtx(Decompressor().get(), plane.data(), size, rest_.data(), packed) == size);
  rest_.remove_prefix(packed);
}

template <class T>
void Unpacker::planes(std::vector<T>& numbers) {
  expect_intact(!rest_.empty());
  const unsigned width = static_cast<unsigned char>(rest_.front());
  expect_intact(width >= 1 && width <= sizeof(T));
  rest_.remove_prefix(1);
  for (unsigned shift = 0; shift < width * 8; shift += 8) {
    bytes(plane_);
    const auto* const plane = reinterpret_cast<const unsigned char*>(plane_.data());
    const std::size_t size = plane_.size();
    if (shift == 0) {
      numbers.assign(plane, plane + size);
      continue;
    }
    expect_intact(size == numbers.size());
    T* const out = numbers.data();
    for (std::size_t i = 0; i < size; ++i) out[i] |= static_cast<T>(plane[i]) << shift;
  }
}

void Unpacker::column(std::vector<std::uint32_t>& numbers) { planes(numbers); }
void Unpacker::column(std::vector<std::uint64_t>& numbers) { planes(numbers); }

std::vector<std::uint64_t> Unpacker::differences() {
  std::vector<std::uint64_t> numbers;
  column(numbers);
  std::uint64_t previous = 0;
  for (std::uint64_t& number : numbers) number = previous += (number >> 1U) ^ (0 - (number & 1U));
  return numbers;
}

}  // namespace statescope::store
