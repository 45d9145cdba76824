// Keeps foreign web pages out. A browser lets any page open a WebSocket to loopback, or post a form to it,
// and DNS rebinding lets a page do so under its own host name.
#pragma once

#include <optional>
#include <string_view>

namespace statescope::api {

// Throws Error unless Host names loopback, and Origin, if there is one, is that same host and port.
void check_host_and_origin(std::string_view host, std::optional<std::string_view> origin);

}  // namespace statescope::api
