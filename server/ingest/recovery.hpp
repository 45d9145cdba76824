// Recordings from messages that came by no socket: a dead game's spool, or a file that a game wrote.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "server/ingest/builder.hpp"
#include "trace/remains.hpp"

namespace statescope::ingest {

// These two throw model::Malformed.
[[nodiscard]] pb::Hello read_hello(const std::string& message);
void replay(const trace::Remains& remains, Builder& into);
void replay(const trace::Remains& remains, const std::function<void(std::string_view)>& take);

// True for a file that a game wrote, which must be built before it is read.
[[nodiscard]] bool is_stream(const std::filesystem::path& file);
// One that is cut short, as by a crash, ends as "abrupt". Throws Error, calling the stream `name`.
// `go_on` is called before each message, and may throw to stop.
void build_from_stream(
    const std::filesystem::path& stream, const std::string& name, const std::filesystem::path& recording,
    const std::function<void()>& go_on = [] {});

}  // namespace statescope::ingest
