// How a server reaches its fleet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace statescope::cluster {

struct Options {
  // Of NATS nodes, with commas between.
  std::optional<std::string> urls;
  std::optional<std::string> credentials_file;
  // PEM files. Any of them turns TLS on.
  std::optional<std::string> ca_file;
  std::optional<std::string> certificate_file;
  std::optional<std::string> key_file;
  // Of closed recordings on the local disk.
  std::optional<std::uint64_t> cache_bytes;
  std::optional<std::uint32_t> batch_streams;

  bool operator==(const Options&) const = default;
};

}  // namespace statescope::cluster
