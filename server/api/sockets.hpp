// Lets games and viewers in at their WebSockets.
#pragma once

#include "server/api/commons.hpp"
#include "server/api/exchange.hpp"
#include "server/api/threads.hpp"
#include "server/channel.hpp"

namespace statescope::api {

// Throws Error to refuse the request. Each game and each call of a viewer gets one of `threads`.
[[nodiscard]] MakeReceiver receiver_for(Commons& commons, Threads& threads, const Exchange::Request& request);

}  // namespace statescope::api
