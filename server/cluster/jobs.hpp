// What a server does for each kind of Job.
#pragma once

#include "server/cluster/builders.hpp"
#include "server/cluster/fleet.hpp"
#include "server/cluster/peers.hpp"

namespace statescope::cluster {

[[nodiscard]] wire::Candidates candidates_here(control::Hub& hub, const pb::CommandRequest& command);

// For Peers.
[[nodiscard]] Peers::Work work_for_peers(Context& context, Builders& builders, Fleet::ForPeer answer);

// A recording as its builder has it now, for an export, a download or an analysis of several. It has no name
// on the disk, so it is gone with its last view. Throws as `run_on`.
[[nodiscard]] std::shared_ptr<store::Recording> copy_from_builder(Context& context, const wire::Entry& entry);

}  // namespace statescope::cluster
