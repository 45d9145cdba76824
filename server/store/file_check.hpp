// Tells a recording from other files by its first bytes, before SQLite touches it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace statescope::store {

// SQLite's application id, "StSc", and user version.
inline constexpr std::uint32_t application_id = 0x53745363;
inline constexpr std::uint32_t format_version = 1;

enum class Journal : std::uint8_t {
  closed,
  // A server is writing it, or was killed: its latest commits are in the "-wal" file beside it.
  log,
  // It was copied without that file.
  log_missing,
};

// Throws Error, calling the file `name`, if it is missing, truncated, not a recording or of a newer format.
Journal check_file(const std::filesystem::path& path, const std::string& name);

// Removes a recording and the files that SQLite keeps beside it.
void remove_file(const std::filesystem::path& path);

}  // namespace statescope::store
