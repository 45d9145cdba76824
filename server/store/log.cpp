#include "server/store/log.hpp"

#include <sqlite3.h>

#include <algorithm>

namespace statescope::store {
namespace {

// A log gets helpers from this length on, and a new one after this many more pages.
constexpr int helped_length = 256;
constexpr int pages_for_a_helper = 64;

// SQLite syncs the file only after moving the whole log, which would leave that wait to the writer.
void help(const std::string& uri) {
  Database database(uri, SQLITE_OPEN_READWRITE, uri);
  database.execute("PRAGMA synchronous = NORMAL; PRAGMA wal_checkpoint");
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
}

}  // namespace

Log::Log(Database& database, std::string uri) : database_(database), uri_(std::move(uri)) {
  const auto hook = [](void* self, sqlite3* /*handle*/, const char* /*name*/, int pages) {
    try {
      static_cast<Log*>(self)->committed(pages);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // With no helper, the writer moves it all.
    }
    return SQLITE_OK;
  };
  sqlite3_wal_hook(database_.handle(), hook, this);
}

Log::~Log() { sqlite3_wal_autocheckpoint(database_.handle(), limit_); }

// A move that fails loses nothing, and a later one takes its pages.
void Log::committed(int pages) {
  if (pages < helped_at_) helped_at_ = 0;
  const bool helping =
      helper_.valid() && helper_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (pages >= (helping ? 2 * limit_ : limit_)) {
    helper_ = {};
    sqlite3_wal_checkpoint(database_.handle(), nullptr);
  } else if (helper_.valid()) {
    // A whole commit must lie between two helpers. Before SQLite 3.51.3, a checkpoint that starts on a log
    // that is all moved can race with the commit that resets it, and corrupt the file.
    if (!helping) helper_ = {};
  } else if (pages >= std::max(helped_length, helped_at_ + pages_for_a_helper)) {
    helped_at_ = pages;
    helper_ = std::async(std::launch::async, help, uri_);
  }
}

}  // namespace statescope::store
