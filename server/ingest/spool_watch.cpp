#include "server/ingest/spool_watch.hpp"

#include <spdlog/spdlog.h>

#include "model/limits.hpp"
#include "server/ingest/lease.hpp"
#include "server/ingest/recovery.hpp"
#include "server/ticker.hpp"
#include "trace/leftovers.hpp"

namespace statescope::ingest {
namespace {

void recover_into(Archive& archive, const trace::Remains& remains) {
  const auto lease = archive.lease(read_hello(remains.hello), [] {}, {});
  try {
    replay(remains, [&](std::string_view message) { lease->take(message); });
    lease->close();
  } catch (const std::exception&) {
    lease->abandon();
    throw;
  }
  spdlog::info("recording {} ended after {} records, the last from its spool", remains.recording,
               remains.end);
}

}  // namespace

SpoolWatch::SpoolWatch(Archive& archive, std::filesystem::path folder, const std::string& address,
                       std::uint16_t port)
    : archive_(archive), folder_(std::move(folder)) {
  if (folder_.empty()) return;
  const auto add = [&](const std::string& host) { destinations_.insert(host + ":" + std::to_string(port)); };
  add(address);
  if (address == "0.0.0.0" || address == "::") add("127.0.0.1");
  if (address == "::") add("::1");
  if (destinations_.size() > 1 || address == "127.0.0.1" || address == "::1") add("localhost");

  thread_ = std::jthread([this](const std::stop_token& stop) {
    do {
      collect();
    } while (rest(stop, std::chrono::seconds(1)));
  });
}

void SpoolWatch::collect() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(retry_at_, [](const auto& row) {
    std::error_code ignored;
    return !std::filesystem::exists(row.first, ignored);
  });
  const auto ours = [this](const std::string& destination) { return destinations_.contains(destination); };
  for (const trace::Leftover& leftover : trace::claim_leftovers(folder_, ours)) {
    const auto failed = retry_at_.find(leftover.path);
    if (failed != retry_at_.end() && Clock::now() < failed->second) continue;
    try {
      recover_into(archive_, leftover.read());
      leftover.file->remove();
    } catch (const model::Malformed& damage) {
      spdlog::warn("removed the spool {}, which cannot be read: {}", leftover.path.string(), damage.what());
      leftover.file->remove();
    } catch (const std::exception& failure) {
      if (retry_at_.insert_or_assign(leftover.path, Clock::now() + std::chrono::seconds(10)).second)
        spdlog::warn("cannot take the spool {} yet: {}", leftover.path.string(), failure.what());
    }
  }
}

}  // namespace statescope::ingest
