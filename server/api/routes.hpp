// What each HTTP path means.
#pragma once

#include <exception>

#include "server/api/commons.hpp"
#include "server/api/exchange.hpp"

namespace statescope::api {

// Responds, or throws.
void route(Commons& commons, Exchange& exchange);

void respond_with_error(Exchange& exchange, const std::exception& failure);

}  // namespace statescope::api
