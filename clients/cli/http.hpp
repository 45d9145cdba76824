// A blocking HTTP client for the server at STATESCOPE_URL, with STATESCOPE_TOKEN and STATESCOPE_CA.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "net/address.hpp"
#include "server/export/export.hpp"

namespace statescope::cli {

struct HttpRequest {
  // Such as "machines", below /api/v1.
  std::string path;
  std::string_view content_type;
  std::string body;
  // If set, it is the body.
  std::filesystem::path file;
  // How long the server may stay silent. A query on a huge recording has no limit.
  std::optional<std::chrono::seconds> patience;
  // If set, it gets the body of a successful response as that arrives.
  exports::Sink sink;
};

struct HttpResponse {
  unsigned status = 0;
  std::string content_type;
  std::string body;
};

// Throws Failure if STATESCOPE_URL is wrong.
[[nodiscard]] net::Address server_address();
[[nodiscard]] std::string server_token();
// Such as "http://127.0.0.1:7867".
[[nodiscard]] std::string server_url();

// Throws NoServer if nothing listens, and Failure if the exchange breaks off.
[[nodiscard]] HttpResponse post(const HttpRequest& request);

}  // namespace statescope::cli
