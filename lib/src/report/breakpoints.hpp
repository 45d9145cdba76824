// Stops the game at the record that a client asked for.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "model/matcher.hpp"
#include "report/inbox.hpp"
#include "report/node.hpp"

namespace statescope::detail {

// Thread-safe. With none set it costs one load, and that off the fast path.
class Breakpoints {
 public:
  explicit Breakpoints(Hub& hub) : hub_(hub) {}

  // One whose id was there before keeps its count of hits.
  void replace(std::vector<Breakpoint> breakpoints);

  // Acts on each breakpoint that the change, which was just recorded, hits.
  void check(Node& node, std::span<const StepId> steps) {
    if (any_.load(std::memory_order_relaxed)) check_each(node, steps);
  }

 private:
  struct Armed {
    Breakpoint breakpoint;
    model::Matcher matcher;
    std::uint64_t hits = 0;
  };

  void check_each(Node& node, std::span<const StepId> steps);
  void act(Node& node, const Breakpoint& breakpoint);

  Hub& hub_;
  std::atomic<bool> any_{false};
  std::mutex mutex_;
  std::vector<Armed> armed_;
};

}  // namespace statescope::detail
