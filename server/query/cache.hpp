// Files in the user's cache folder. All that they hold can be worked out again from the recording, so a
// missing, full or damaged cache costs time and changes no answer.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

namespace statescope::query {

struct CacheOptions {
  // Empty means no cache.
  std::filesystem::path folder;
  // Past this, the files written longest ago are deleted.
  std::uint64_t max_bytes = std::uint64_t{2} << 30U;
};

// Replaces the default, which is statescope/index in the user's cache folder, for the whole process.
void set_cache(CacheOptions options);

// Deletes all that is cached for the recording with this View::identity, and for its copies.
void forget(const std::string& identity);

// Numbered parts, each read and verified by itself. A file appears whole, by a rename, and never changes,
// so processes share the cache with no lock.
class CacheFile {
 public:
  CacheFile(const std::string& identity, const std::string& name);

  // False if there is no such file.
  [[nodiscard]] bool open();
  // Starts to write the file. False, before any work is spent on its parts, if the cache cannot take it.
  [[nodiscard]] bool create();
  // Finishes it. `tag` is the caller's own. Call `open` to read it.
  void write(std::span<const std::string> parts, std::uint32_t tag = 0);

  [[nodiscard]] std::uint32_t tag() const noexcept { return header_.tag; }
  [[nodiscard]] std::uint32_t size() const noexcept { return header_.bytes; }
  // A part past the last is empty. If it is damaged, the file is deleted and the answer is false.
  [[nodiscard]] bool read(std::uint64_t part, std::string& into);

  CacheFile(const CacheFile&) = delete;
  CacheFile& operator=(const CacheFile&) = delete;
  ~CacheFile();

 private:
  struct Header {
    std::uint32_t parts = 0;
    std::uint32_t tag = 0;
    std::uint32_t bytes = 0;
    std::uint32_t checksum = 0;
  };
  struct Part {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t checksum = 0;
  };

  bool read_at(std::uint64_t offset, void* into, std::size_t size);
  bool discard();

  CacheOptions options_;
  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::filebuf file_;
  Header header_;
};

}  // namespace statescope::query
