#include "server/ingest/folder.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "server/error.hpp"
#include "server/store/file_check.hpp"

namespace statescope::ingest {
namespace {

namespace fs = std::filesystem;

Error unwritable(const fs::path& folder) {
  return Error::invalid("cannot write to the data folder " + folder.string() +
                        "; fix its permissions, or choose another with --data");
}

// SQLite's lock is portable, and ends with its process.
store::Database take_lock(const fs::path& folder) {
  std::error_code failure;
  // Recordings hold whatever a game exposes, so they are for this user alone.
  if (fs::create_directories(folder, failure)) fs::permissions(folder, fs::perms::owner_all, failure);
  try {
    store::Database lock(fs::absolute(folder / "server.lock").string(),
                         SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "the lock");
    sqlite3_busy_timeout(lock.handle(), 0);
    if (lock.try_execute("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE; PRAGMA user_version = 1"))
      return lock;
    if (sqlite3_errcode(lock.handle()) != SQLITE_BUSY) throw unwritable(folder);
  } catch (const Error&) {
    throw unwritable(folder);
  }
  throw Error::conflict("another server is using the data folder " + folder.string() +
                        "; use that server, stop it, or choose another folder with --data");
}

fs::path pin_of(fs::path recording) { return recording.replace_extension(".pin"); }

}  // namespace

Draft::Draft(const fs::path& folder) {
  std::random_device random;
  path_ = folder / (std::to_string(random()) + "-" + std::to_string(random()) + ".statescope.part");
}

Draft::~Draft() { store::remove_file(path_); }

Folder::Folder(const fs::path& path) : path_(path), lock_(take_lock(path)) {
  // What a killed server was in the middle of.
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.path().filename().string().find(".statescope.part") != std::string::npos)
      store::remove_file(entry.path());
  }
}

std::vector<fs::path> Folder::recordings() const {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.path().extension() == ".statescope") found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

bool Folder::is_pinned(const fs::path& recording) { return fs::exists(pin_of(recording)); }

void Folder::set_pinned(const fs::path& recording, bool pinned) {
  if (pinned) {
    const std::ofstream pin(pin_of(recording));
  } else {
    std::error_code ignored;
    fs::remove(pin_of(recording), ignored);
  }
  if (is_pinned(recording) != pinned) throw unwritable(recording.parent_path());
}

}  // namespace statescope::ingest
