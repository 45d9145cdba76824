// /healthz and /metrics.
#pragma once

#include "server/api/commons.hpp"
#include "server/api/exchange.hpp"

namespace statescope::api {

// Status 200 while the server can record, and else 503.
void send_health(Commons& commons, Exchange& exchange);
// In Prometheus' text format.
void send_metrics(Commons& commons, Exchange& exchange);

}  // namespace statescope::api
