// The query layer's front door, shared by HTTP, the viewer socket and the CLI on a file.
#pragma once

#include <stop_token>

#include "proto/pb.hpp"

namespace statescope::store {
class View;
}

namespace statescope::query {

// Answers recording, charts, machines, records, inspect, why, lanes, population, stats and bookmarks. The
// request's `recording` is not read, and the reply's `id` and `version` are left to the caller. Several
// threads may call it at once. Throws Error for a wrong request, and Cancelled soon after a stop is asked
// for.
[[nodiscard]] pb::Reply answer(const store::View& view, const pb::Request& request,
                               const std::stop_token& stop);

}  // namespace statescope::query
