// Makes a recording's file again from what NATS has of it.
#pragma once

#include "server/cluster/claim.hpp"

namespace statescope::cluster {

// Reads the entry's last part up to `start.last`, and adds to `start.weight`. The file is left closed if the
// recording has ended. Throws Error, and Cancelled when the server stops.
void rebuild(Context& context, const wire::Entry& entry, Claim::Start& start, const ingest::Draft& draft);

}  // namespace statescope::cluster
