// A recording's file, whether a server or a game wrote it.
#pragma once

#include <filesystem>

namespace statescope::cli {

// The path itself; or for a game's own file, the recording that is built from it and lasts until exit.
// Such a file first gets what its game left in a spool on this computer.
[[nodiscard]] std::filesystem::path readable(const std::filesystem::path& file);

}  // namespace statescope::cli
