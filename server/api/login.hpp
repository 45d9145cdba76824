// How a browser trades a token for a cookie, which its scripts cannot read and other sites cannot use.
#pragma once

#include "server/access/gate.hpp"
#include "server/api/exchange.hpp"

namespace statescope::api {

// The request's token and cookie.
[[nodiscard]] access::Shown shown_by(const Exchange::Request& request);

void log_in(access::Gate& gate, const pb::LoginRequest& login, Exchange& exchange);
void log_out(access::Gate& gate, Exchange& exchange);

}  // namespace statescope::api
