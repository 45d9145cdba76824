// Puts a recording's file into NATS, and takes a recording out. At each step the entry names all that the
// recording has there, so the server that takes over from a dead one can finish or undo its work.
#pragma once

#include "server/cluster/claim.hpp"

namespace statescope::cluster {

// Uploads the file, and only then names it in the entry, along with what `change` does. The file that it
// replaces is then purged, and so are the parts before `next_subject`, or all if that is empty.
void store_file(Context& context, const std::string& id, std::uint64_t claim, const ingest::Draft& copy,
                const std::string& next_subject, const std::function<void(wire::Entry&)>& change);
// Leaves a stored recording with no builder.
void release(Context& context, const std::string& id, std::uint64_t claim);
// Deletes a recording if `wanted`, which may throw, says so.
void erase_recording(Context& context, const std::string& id,
                     const std::function<bool(const wire::Entry&)>& wanted);

// Makes a closed recording of an uploaded file, in place or in `spare`, and gives which.
[[nodiscard]] const ingest::Draft* prepare_upload(Context& context, const ingest::Draft& upload,
                                                  const ingest::Draft& spare);

// Unlisted, and with no builder yet.
[[nodiscard]] wire::Entry entry_for_upload(const ingest::Draft& closed);

// Gives a local copy the pin and the notes of its entry.
void dress(store::Recording& recording, const wire::Entry& entry);

}  // namespace statescope::cluster
