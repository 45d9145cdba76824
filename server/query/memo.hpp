// Keeps recent results in memory, up to a number of bytes.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace statescope::query {

// Safe to use from several threads. When full, it forgets what was used least recently.
template <class T>
class Memo {
 public:
  explicit Memo(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  [[nodiscard]] std::shared_ptr<const T> find(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  // A value too large to keep is only handed back.
  std::shared_ptr<const T> keep(const std::string& key, T value, std::size_t value_bytes) {
    auto shared = std::make_shared<const T>(std::move(value));
    const std::size_t bytes = value_bytes + key.size() + overhead_bytes;
    const std::lock_guard lock(mutex_);
    if (bytes > max_bytes_ || by_key_.contains(key)) return shared;
    entries_.push_front({key, shared, bytes});
    by_key_.emplace(entries_.front().key, entries_.begin());
    for (bytes_ += bytes; bytes_ > max_bytes_; entries_.pop_back()) {
      bytes_ -= entries_.back().bytes;
      by_key_.erase(entries_.back().key);
    }
    return shared;
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const T> value;
    std::size_t bytes = 0;
  };
  static constexpr std::size_t overhead_bytes = 256;

  std::size_t max_bytes_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> by_key_;
};

}  // namespace statescope::query
