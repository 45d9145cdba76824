// A recording's messages in the stream of batches. Each page names the one before, so a writer learns that
// another has come between, and a reader that one is missing.
#pragma once

#include "server/cluster/streams.hpp"

namespace statescope::cluster {

// Starts a subject. A recording with no file yet needs its `hello` there.
[[nodiscard]] wire::Entry::Part start_part(Streams& streams, const std::string& id, std::uint64_t claim,
                                           const pb::Hello* hello);
// Adds an empty page, after which the part's writer can add none. Gives its sequence, or nothing if the part
// has been purged.
[[nodiscard]] std::optional<std::uint64_t> fence(Streams& streams, const wire::Entry::Part& part,
                                                 std::uint64_t claim);
// Up to `last`. Throws Unavailable if a page is missing.
void read_part(Streams& streams, const wire::Entry::Part& part, std::uint64_t last,
               const std::function<void(const wire::Page&)>& visit);

}  // namespace statescope::cluster
