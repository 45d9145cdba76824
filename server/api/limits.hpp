// How much of a server its clients may take. docs/promises.md states these.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace statescope::api {

// A client is one token at one network address.
struct Share {
  std::uint64_t total = 0;
  std::uint64_t each_client = 0;
};

struct Limits {
  Share games{2048, 1024};
  Share viewers{1024, 256};
  // Under way, those that follow a query included.
  Share calls{4096, 1024};
  // Exports, downloads and uploads.
  Share transfers{128, 32};
  // Of long replies that their clients have not read yet.
  Share unread_bytes{std::uint64_t{1} << 30U, std::uint64_t{256} << 20U};
  // Queries of one method that run for one client at once. The others wait their turn.
  std::size_t queries = 4;
  // Connections that are idle, or have not yet said who they are and what they want.
  std::size_t waiting = 1024;
  // From a request's first byte to the end of its header.
  std::chrono::milliseconds header_time{10'000};
  std::uint64_t upload_bytes = std::uint64_t{16} << 30U;
};

}  // namespace statescope::api
