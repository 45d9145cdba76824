// Turns integer handles into objects, and knows a stale one.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "c/boundary.hpp"
#include "platform/static_mutex.hpp"

namespace statescope::c {

enum class HandleKind : std::uint8_t { scope = 1, chart, probe };

// From the lowest bit, a handle holds a slot's index, the kind, and how often the slot was used before.
// Thread-safe, and a look-up takes no lock. Slots are never freed, so any integer may be looked up at any
// time, even while the process exits.
template <class T, HandleKind kind>
class Handles {
 public:
  std::uint64_t add(std::shared_ptr<T> object) {
    const std::lock_guard lock(mutex_);
    if (free_ == nullptr) add_page();
    Slot& slot = *std::exchange(free_, free_->next_free);
    slot.object = std::move(object);
    const std::uint64_t handle = slot.handle.load(std::memory_order_relaxed) & ~unused;
    slot.handle.store(handle, std::memory_order_release);
    return handle;
  }

  // Null if the handle is stale.
  [[nodiscard]] T* find(std::uint64_t handle) const noexcept {
    Slot* const slot = slot_of(handle);
    return slot == nullptr ? nullptr : slot->object.get();
  }

  // Calls `call` with the object, and gives its status.
  template <class Call>
  statescope_status use(std::uint64_t handle, Call call) const noexcept {
    T* const object = find(handle);
    if (object == nullptr) return fail(STATESCOPE_STALE, stale_messages[static_cast<std::size_t>(kind) - 1]);
    return guarded([&] { return call(*object); });
  }

  // Gives the object away, so that it is destroyed outside the lock.
  std::shared_ptr<T> remove(std::uint64_t handle) {
    const std::lock_guard lock(mutex_);
    Slot* const slot = slot_of(handle);
    if (slot == nullptr) return nullptr;
    const std::uint64_t next = handle + generation;
    slot->handle.store(next | unused, std::memory_order_relaxed);
    if (next < exact_in_a_double) slot->next_free = std::exchange(free_, slot);
    return std::move(slot->object);
  }

  [[nodiscard]] std::vector<std::uint64_t> owned_by(statescope_scope scope) {
    const std::lock_guard lock(mutex_);
    std::vector<std::uint64_t> found;
    for (std::size_t page = 0; page < pages_used_; ++page) {
      for (const Slot& slot : *pages_[page].load()) {
        if (slot.object != nullptr && slot.object->scope == scope) found.push_back(slot.handle);
      }
    }
    return found;
  }

 private:
  static constexpr std::uint64_t page_size = 2048;
  static constexpr std::uint64_t slot_count = page_size * page_size;
  static constexpr std::uint64_t generation = slot_count * 4;
  static constexpr std::uint64_t exact_in_a_double = std::uint64_t{1} << 53U;
  static constexpr std::uint64_t unused = std::uint64_t{1} << 63U;
  static constexpr std::array stale_messages{"the scope's handle is stale", "the chart's handle is stale",
                                             "the probe's handle is stale"};

  struct Slot {
    // While the slot is free: its next handle, marked `unused`.
    std::atomic<std::uint64_t> handle;
    std::shared_ptr<T> object;
    Slot* next_free = nullptr;
  };
  using Page = std::array<Slot, page_size>;

  [[nodiscard]] Slot* slot_of(std::uint64_t handle) const noexcept {
    Page* const page = pages_[handle / page_size % page_size].load(std::memory_order_acquire);
    if (page == nullptr || handle >= unused) return nullptr;
    Slot& slot = (*page)[handle % page_size];
    return slot.handle.load(std::memory_order_acquire) == handle ? &slot : nullptr;
  }

  void add_page() {
    if (pages_used_ == pages_.size()) throw std::length_error("4,194,304 handles of one kind are in use");
    Page& page = *new Page;
    for (std::uint64_t i = page_size; i-- > 0;) {
      page[i].handle = unused | static_cast<std::uint64_t>(kind) * slot_count | (pages_used_ * page_size + i);
      page[i].next_free = std::exchange(free_, &page[i]);
    }
    pages_[pages_used_++].store(&page, std::memory_order_release);
  }

  std::array<std::atomic<Page*>, page_size> pages_{};
  platform::StaticMutex mutex_;
  std::size_t pages_used_ = 0;
  Slot* free_ = nullptr;
};

}  // namespace statescope::c
