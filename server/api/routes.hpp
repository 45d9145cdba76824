// What each HTTP path means.
#pragma once

#include <exception>

#include "server/api/exchange.hpp"
#include "server/api/serve.hpp"
#include "server/control/hub.hpp"

namespace statescope::api {

inline constexpr std::string_view game_path = "/api/v1/game";
inline constexpr std::string_view viewer_path = "/api/v1/viewer";

// Responds, or throws.
void route(control::Hub& hub, const ServeOptions& options, Exchange& exchange);

void respond_with_error(Exchange& exchange, const std::exception& failure);

}  // namespace statescope::api
