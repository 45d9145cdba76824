// A recording's file in the stream of files, as checksummed chunks.
#pragma once

#include <filesystem>

#include "server/cluster/streams.hpp"

namespace statescope::cluster {

// Calls `take` with each piece of a local file, at a size that fits in a NATS message.
void each_piece(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);

// Writes the pieces that `fill` gives to a new local file.
using PieceSink = std::function<void(std::string_view)>;
void write_pieces(const std::filesystem::path& path, const std::function<void(const PieceSink&)>& fill);

// Gives what the recording's entry must say. Throws Unavailable, and Cancelled on a stop.
[[nodiscard]] wire::Entry::File upload_chunks(Streams& streams, const std::filesystem::path& path,
                                              const std::string& subject, const std::stop_token& stop);
// Throws Unavailable if a chunk is missing, as when the file has just been replaced, and Error if one is
// wrong.
void download_chunks(Streams& streams, const wire::Entry::File& file, const std::filesystem::path& path);

}  // namespace statescope::cluster
