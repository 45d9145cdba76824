#include "trace/chunk.hpp"

#include <utility>

namespace statescope::trace {

ChunkPool::ChunkPool() {
  while (free_.size() < capacity) free_.push_back(std::make_unique<Chunk>(Chunk::usual_words));
}

std::unique_ptr<Chunk> ChunkPool::take() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) return nullptr;
  // The one freed last is still in the cache.
  std::unique_ptr<Chunk> chunk = std::move(free_.back());
  free_.pop_back();
  in_use_.store(capacity - free_.size(), std::memory_order_relaxed);
  return chunk;
}

void ChunkPool::give_back(std::unique_ptr<Chunk> chunk) {
  const std::lock_guard lock(mutex_);
  if (free_.size() == capacity) return;
  free_.push_back(chunk->size == Chunk::usual_words ? std::move(chunk)
                                                    : std::make_unique<Chunk>(Chunk::usual_words));
  in_use_.store(capacity - free_.size(), std::memory_order_relaxed);
}

}  // namespace statescope::trace
