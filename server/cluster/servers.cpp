#include "server/cluster/servers.hpp"

#include <spdlog/spdlog.h>

namespace statescope::cluster {
namespace {

constexpr auto renewal_interval = 1s;
// A node that is cut off from the others still answers, so only a lease that goes through shows a good one.
constexpr auto node_patience = 4s;
// Before the lease runs out, so that this server's games have left it when another takes them over.
constexpr auto unreachable_after = lease_time - 2s;
// After an outage every lease may have run out, and each server gets this long to renew its own.
constexpr auto settling_time = 3s;

}  // namespace

Servers::Servers(Nats& nats, Streams& streams, Directory& directory, std::function<bool()> has_room)
    : nats_(nats), streams_(streams), directory_(directory), has_room_(std::move(has_room)) {}

Servers::~Servers() {
  thread_ = {};
  try {
    streams_.expect_reachable();
    streams_.put(lease_bucket, lease_bucket.subject(self_), "");
  } catch (const Unavailable&) {
    spdlog::warn("other servers take over this one's recordings once its lease has run out");
  }
}

void Servers::start() {
  keep_up();
  thread_ = every(tick, [this] { keep_up(); });
}

void Servers::keep_up() {
  try {
    if (!nats_.connected() || Clock::now() > std::max(connected_at_, renewed_at_) + node_patience) {
      nats_.connect();
      connected_at_ = Clock::now();
    }
    if (!created_) streams_.create();
    created_ = true;
    if (Clock::now() >= renewed_at_ + renewal_interval || !logged_.empty()) renew();
  } catch (const Unavailable& failure) {
    const bool recent = renewed_at_ != Clock::time_point() && Clock::now() < renewed_at_ + unreachable_after;
    if (recent && nats_.connected()) return;
    // An election has many symptoms, and a game logs each new one.
    const std::string cause =
        nats_.connected() && created_ ? "JetStream has no majority, or does not answer" : failure.what();
    streams_.set_unreachable(nats_.connected() && !created_ ? "cannot set up JetStream: " + cause : cause);
    if (std::exchange(logged_, cause) != cause) spdlog::error("not recording: {}", streams_.trouble());
  }
}

void Servers::renew() {
  streams_.put(lease_bucket, lease_bucket.subject(self_), has_room_() ? "ready" : "full");
  const Clock::time_point now = Clock::now();
  if (now > std::exchange(renewed_at_, now) + node_patience) steady_since_ = now;
  streams_.set_unreachable({});
  if (!std::exchange(logged_, {}).empty()) spdlog::info("NATS answers; recording");

  // A server has its lease before it builds, so one that is listed here and missing below has lost it.
  std::set<std::string> gone = directory_.builders();
  std::map<std::string, bool> leases;
  std::uint64_t from = 1;
  while (const auto lease = streams_.next(lease_bucket, ">", from, Streams::Patience::none)) {
    from = lease->seq() + 1;
    const std::string server = lease->subject().substr(lease_bucket.prefix.size());
    if (!lease->data().empty()) leases[server] = lease->data() == "ready";
  }
  std::erase_if(gone, [&](const std::string& server) {
    return leases.contains(server) || now < steady_since_ + settling_time;
  });
  directory_.set_gone(std::move(gone));
  const std::scoped_lock lock(mutex_);
  leases_ = std::move(leases);
}

std::vector<std::string> Servers::all() const {
  std::vector<std::string> servers{self_};
  const std::scoped_lock lock(mutex_);
  for (const auto& [server, has_room] : leases_) {
    if (server != self_) servers.push_back(server);
  }
  return servers;
}

bool Servers::inherits(const std::string& recording) const {
  const auto weight = [&](const auto& lease) {
    return std::pair(lease.second, std::hash<std::string>()(lease.first + recording));
  };
  const std::scoped_lock lock(mutex_);
  const auto heir = std::ranges::max_element(leases_, {}, weight);
  return heir != leases_.end() && heir->first == self_;
}

}  // namespace statescope::cluster
