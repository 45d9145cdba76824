// The files that a spool lives in: held by one process, and mapped into its memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

namespace statescope::platform {

// This user's private folder for spools, made if it is missing. Its files are kept in memory. Empty where
// the system has no such place, and also, with `trouble` set, where it cannot be trusted.
[[nodiscard]] std::filesystem::path spool_folder(std::string& trouble);

// A file that no other HeldFile has, in any process. The hold ends with the object, or with the process
// however it dies. The file can still be read and written by its path.
class HeldFile {
 public:
  // A new file that only this user can read. Null, with `error` set, if it exists or cannot be made.
  [[nodiscard]] static std::unique_ptr<HeldFile> create(const std::filesystem::path& path,
                                                        std::error_code& error);
  // Null if it is held, or cannot be opened.
  [[nodiscard]] static std::unique_ptr<HeldFile> claim(const std::filesystem::path& path);
  ~HeldFile();

  // Adds zeroed bytes to the end, a multiple of 64 KiB, and maps them for as long as this object lives.
  // They are allocated first, so a store to them cannot fail. Null, with `error` set, if there is no room.
  [[nodiscard]] std::byte* extend(std::size_t bytes, std::error_code& error);

  // Deletes the file. What is mapped stays valid.
  void remove();
  // Lets go of the file: stores no longer reach it, and `remove` does nothing. Safe in the child of a fork.
  void disown();

 private:
  struct Handles;
  explicit HeldFile(std::unique_ptr<Handles> handles);
  std::unique_ptr<Handles> handles_;
};

}  // namespace statescope::platform
