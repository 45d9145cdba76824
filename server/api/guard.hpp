// Keeps out foreign web pages, and the world that a proxy would let in. A browser lets any page open a
// WebSocket to any address, or post a form to it, and DNS rebinding lets a page do so under its own host
// name.
#pragma once

#include <string>
#include <vector>

#include "server/api/exchange.hpp"
#include "server/api/serve.hpp"

namespace statescope::api {

class Guard {
 public:
  // Throws Error for a public URL or a game's origin that is no URL.
  explicit Guard(const ServeOptions& options);

  // Throws Error unless the Origin, if there is one, is the server's own, or a web game's that only reports.
  // An open server also wants a request that comes straight to loopback, by that name.
  void check(const Exchange::Request& request, bool open) const;

  // Empty if there is none.
  [[nodiscard]] const std::string& public_url() const noexcept { return public_url_; }

 private:
  std::string public_url_;
  std::string public_origin_;
  std::vector<std::string> game_origins_;
};

}  // namespace statescope::api
