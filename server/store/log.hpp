// Keeps a file's write-ahead log short.
#pragma once

#include <future>
#include <string>

#include "server/store/sqlite.hpp"

namespace statescope::store {

// Moving the log to the file waits for the disk twice. So under a long limit, another thread moves most of it
// while the writer goes on, and the writer only the rest, which lets the log start over. Used under the
// database's lock.
class Log {
 public:
  // `uri` is the database's own.
  Log(Database& database, std::string uri);
  ~Log();
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  // From now on, a commit that brings the log to so many pages moves them to the file.
  void limit(int pages) noexcept { limit_ = pages; }

 private:
  void committed(int pages);

  Database& database_;
  std::string uri_;
  int limit_ = 1000;
  // The log's length when the last helper started.
  int helped_at_ = 0;
  std::future<void> helper_;
};

}  // namespace statescope::store
