#include "clients/cli/readable.hpp"

#include <map>
#include <mutex>
#include <random>

#include "clients/cli/failure.hpp"
#include "clients/cli/terminal.hpp"
#include "server/ingest/recovery.hpp"
#include "trace/leftovers.hpp"

namespace statescope::cli {
namespace {

namespace fs = std::filesystem;

struct PrivateFolder {
  const fs::path path = fs::temp_directory_path() / ("statescope-" + std::to_string(std::random_device()()));

  PrivateFolder() {
    if (!fs::create_directory(path)) throw Failure(in_quotes(path.string()) + " is in the way; try again");
    fs::permissions(path, fs::perms::owner_all);
  }
  ~PrivateFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

void add_crash_tail(const fs::path& file) {
  const auto names_it = [&](const std::string& destination) {
    std::error_code ignored;
    return destination.starts_with(trace::file_scheme) &&
           fs::equivalent(trace::path_from(destination.substr(trace::file_scheme.size())), file, ignored);
  };
  for (const trace::Leftover& leftover : trace::claim_leftovers(trace::spool_folder(), names_it)) {
    if (leftover.finish_file()) tell("added the records that the game left in its spool when it crashed");
  }
}

}  // namespace

fs::path readable(const fs::path& file) {
  if (!ingest::is_stream(file)) return file;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static const PrivateFolder folder;
  static std::map<fs::path, fs::path> built;
  if (!built.contains(file)) {
    add_crash_tail(file);
    const fs::path recording = folder.path / (std::to_string(built.size()) + ".statescope");
    ingest::build_from_stream(file, file.string(), recording);
    built[file] = recording;
  }
  return built[file];
}

}  // namespace statescope::cli
