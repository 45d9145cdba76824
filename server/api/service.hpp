// Answers every method, for HTTP and the viewer socket alike.
#pragma once

#include <exception>
#include <stop_token>

#include "server/api/commons.hpp"

namespace statescope::api {

// May wait for long. A failure is a reply with `error`. After a stop, the reply means nothing. A query leaves
// its `turn` with the caller, who has yet to encode the reply.
[[nodiscard]] pb::Reply call(Commons& commons, const Caller& caller, pb::Request request, Ticket& turn,
                             const std::stop_token& stop);

// The same for a call that another server of the fleet has let in and signed. Throws Cancelled on a stop.
[[nodiscard]] pb::Reply call_for_peer(Commons& commons, const std::string& client, const pb::Request& request,
                                      const std::stop_token& stop);

[[nodiscard]] pb::Reply error_reply(const std::exception& failure);

// Deletes it and what is cached of it. Throws Error.
pb::RecordingInfo remove_recording(control::Hub& hub, const std::string& id);

}  // namespace statescope::api
