#include "server/ingest/keeper.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "server/ticker.hpp"

namespace statescope::ingest {

std::vector<std::string> expired(std::vector<Archive::Stored> recordings, const Retention& retention) {
  std::ranges::stable_sort(recordings, std::greater(), &Archive::Stored::age);
  std::uint64_t total = 0;
  for (const Archive::Stored& recording : recordings) total += recording.bytes;
  std::vector<std::string> ids;
  for (const Archive::Stored& recording : recordings) {
    const bool too_old = retention.max_age && recording.age > *retention.max_age;
    // One long run, or too many pins, must not make each recording vanish the moment that it ends.
    const bool too_much =
        retention.max_bytes && total > *retention.max_bytes && &recording != &recordings.back();
    if (recording.spared || !(too_old || too_much)) continue;
    ids.push_back(recording.id);
    total -= recording.bytes;
  }
  return ids;
}

Keeper::Keeper(Library& library, Archive& archive, Retention retention,
               std::function<void(const std::string& id)> remove)
    : library_(library),
      archive_(archive),
      retention_(retention),
      remove_(std::move(remove)),
      thread_([this](const std::stop_token& stop) {
        do {
          if (retention_.max_age || retention_.max_bytes) delete_expired();
          // With no game to ask, nothing else would notice a change.
          static_cast<void>(library_.trouble());
          library_.announce_totals();
        } while (rest(stop, std::chrono::seconds(1)));
      }) {}

void Keeper::delete_expired() {
  for (const std::string& id : expired(archive_.up_for_retention(), retention_)) {
    try {
      remove_(id);
      spdlog::info("retention deleted recording {}", id);
    } catch (const std::exception& failure) {
      // Another server of the fleet may have been quicker.
      const auto* error = dynamic_cast<const Error*>(&failure);
      if (error != nullptr && error->code() == pb::Error::CODE_NOT_FOUND) continue;
      if (std::ranges::count(stuck_, id) != 0) continue;
      stuck_.push_back(id);
      spdlog::warn("retention cannot delete recording {}: {}", id, failure.what());
    }
  }
}

}  // namespace statescope::ingest
