// The spools that dead games have left in a folder.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/files.hpp"
#include "trace/remains.hpp"

namespace statescope::trace {

inline constexpr std::string_view spool_extension = ".spool";
// Starts the URL, and the destination, of a game that records to a file.
inline constexpr std::string_view file_scheme = "file:";
inline constexpr std::size_t max_leftovers = 16;

// Paths are UTF-8 in options and in spools, on every system.
[[nodiscard]] std::filesystem::path path_from(std::string_view text);
[[nodiscard]] std::string text_of(const std::filesystem::path& path);

// The folder that a setting names, or else STATESCOPE_SPOOL, or else the system's. Empty for "off", and
// where the system has none; `trouble` then gets the cause, if it should have had one.
[[nodiscard]] std::filesystem::path spool_folder(std::string_view setting = {},
                                                 std::string* trouble = nullptr);

// While this exists, nobody else takes the spool.
struct Leftover {
  std::filesystem::path path;
  // A server's "host:port", or `file_scheme` and a path.
  std::string destination;
  std::unique_ptr<platform::HeldFile> file;

  // Throws model::Malformed.
  [[nodiscard]] Remains read() const;
  // For a game that recorded to a file: adds the rest to that, and removes the spool. False if that file is
  // gone or cannot be written. Throws model::Malformed.
  [[nodiscard]] bool finish_file() const;
};

// Those with a destination that is `wanted`, oldest first.
[[nodiscard]] std::vector<Leftover> claim_leftovers(const std::filesystem::path& folder,
                                                    const std::function<bool(const std::string&)>& wanted);

// Removes the oldest, so that one more makes at most `max_leftovers`.
void prune_leftovers(const std::filesystem::path& folder);

}  // namespace statescope::trace
