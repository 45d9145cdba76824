// The data folder, which one server holds at a time.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/store/sqlite.hpp"

namespace statescope::ingest {

// A file that is removed with its owner, unless it has been renamed by then.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& folder);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

 private:
  std::filesystem::path path_;
};

class Folder {
 public:
  // Makes it if it is missing. Throws Error if it is unwritable, or another server holds it.
  explicit Folder(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  [[nodiscard]] std::filesystem::path file_of(const std::string& id) const {
    return path_ / (id + ".statescope");
  }
  [[nodiscard]] std::vector<std::filesystem::path> recordings() const;

  // A pin is an empty file beside the recording, so no upload can bring one. `set_pinned` throws Error.
  [[nodiscard]] static bool is_pinned(const std::filesystem::path& recording);
  static void set_pinned(const std::filesystem::path& recording, bool pinned);

 private:
  std::filesystem::path path_;
  store::Database lock_;
};

}  // namespace statescope::ingest
