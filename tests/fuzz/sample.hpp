// A short run with one of everything, as a game's messages and as a file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/ingest/builder.hpp"

namespace statescope::fuzz {

// Small, so that a few records make blocks and keyframes.
inline constexpr store::Sizes sample_sizes{
    .block_records = 4, .keyframe_records = 8, .keyframe_records_a_machine = 1};

[[nodiscard]] pb::Hello sample_hello();
// In JSON.
[[nodiscard]] std::vector<std::string> sample_batches();
[[nodiscard]] std::vector<std::string> sample_reports();
// The bytes of a file made of `sample_batches`, with a gap, a tail and a note.
[[nodiscard]] const std::string& sample_file();

// No mutation gets past a checksum, so fuzzers mutate a part with each zstd frame as a length and its
// content.
[[nodiscard]] std::string expanded(std::string_view part);
[[nodiscard]] std::string compressed(std::string_view plain);

}  // namespace statescope::fuzz
