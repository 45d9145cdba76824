// A cache of the few things that were used last.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "server/store/types.hpp"

namespace statescope::store {

// Safe from any thread.
template <class Key, class T>
class Recent {
 public:
  explicit Recent(std::size_t capacity) : capacity_(capacity) {}

  // `make` runs with no lock held, so two threads may both run it.
  template <class Make>
  std::shared_ptr<const T> get(const Key& key, Make make, Keep keep) {
    std::unique_lock lock(mutex_);
    if (const auto found = std::ranges::find(items_, key, &Item::first); found != items_.end()) {
      std::rotate(items_.begin(), found, found + 1);
      return items_.front().second;
    }
    lock.unlock();
    auto made = std::make_shared<const T>(make());
    if (keep == Keep::no) return made;
    lock.lock();
    items_.emplace(items_.begin(), key, made);
    if (items_.size() > capacity_) items_.pop_back();
    return made;
  }

 private:
  using Item = std::pair<Key, std::shared_ptr<const T>>;

  std::size_t capacity_;
  std::mutex mutex_;
  std::vector<Item> items_;
};

}  // namespace statescope::store
