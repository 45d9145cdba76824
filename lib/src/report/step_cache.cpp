#include "report/step_cache.hpp"

namespace statescope::detail {

StepId StepCache::add(ChartLink& link, const StepKey& key, std::span<const GuardResult> guards,
                      std::atomic<const Entry*>& head) {
  const StepId id = link.intern({.kind = key.kind,
                                 .from = key.from,
                                 .to = key.to,
                                 .event = key.event,
                                 .edge = key.edge,
                                 .cause = key.cause,
                                 .reason = key.reason,
                                 .joined = key.joined,
                                 .kept = key.kept,
                                 .guards = {guards.begin(), guards.end()},
                                 .file = key.file == nullptr ? "" : key.file,
                                 .line = key.line});
  const std::lock_guard lock(mutex_);
  head = &entries_.emplace_back(Entry{key, {guards.begin(), guards.end()}, id, head.load()});
  return id;
}

}  // namespace statescope::detail
