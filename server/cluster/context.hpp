// What the parts of one server of a fleet share.
#pragma once

#include "server/cluster/cache.hpp"
#include "server/cluster/servers.hpp"
#include "server/control/hub.hpp"

namespace statescope::cluster {

struct Context {
  static constexpr std::uint64_t default_cache_bytes = 10'000'000'000;

  Context(const Options& options, control::Hub& own)
      : hub(own),
        nats(options),
        streams(nats, options),
        cache(streams, own.library.disk(), own.library.draft_folder(),
              options.cache_bytes.value_or(default_cache_bytes)) {}

  control::Hub& hub;
  Nats nats;
  Streams streams;
  Bucket bucket{streams};
  Directory directory{bucket};
  Cache cache;
  std::stop_source closing;

  // Since the server started.
  std::atomic<std::uint64_t> pages_written = 0;
  std::atomic<std::uint64_t> pages_read = 0;
  std::atomic<std::uint64_t> takeovers = 0;
  std::atomic<std::uint64_t> files_stored = 0;
  std::atomic<std::uint64_t> jobs_sent = 0;

  // Last, since its thread uses the others.
  Servers servers{nats, streams, directory, [this] { return hub.library.trouble().empty(); }};
};

}  // namespace statescope::cluster
