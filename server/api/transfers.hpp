// The routes that carry files.
#pragma once

#include "server/api/commons.hpp"
#include "server/api/exchange.hpp"

namespace statescope::api {

void export_records(control::Hub& hub, const pb::ExportRequest& request, Exchange& exchange);
void download(control::Hub& hub, std::string_view id, Exchange& exchange);
void upload(control::Hub& hub, std::uint64_t max_bytes, Exchange& exchange);

}  // namespace statescope::api
