#include "server/store/sqlite.hpp"

#include <sqlite3.h>

#include "model/names.hpp"
#include "server/error.hpp"

namespace statescope::store {

void Rows::Reset::operator()(sqlite3_stmt* statement) const noexcept { sqlite3_reset(statement); }

bool Rows::next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) database_->fail(code);
  return code == SQLITE_ROW;
}

void Rows::bind(int index, std::string_view blob) {
  // A null pointer would bind NULL.
  sqlite3_bind_blob64(statement_.get(), index, blob.empty() ? "" : blob.data(), blob.size(), SQLITE_STATIC);
}

void Rows::bind(int index, const std::string& text) {
  sqlite3_bind_text64(statement_.get(), index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

void Rows::bind_integer(int index, std::int64_t number) {
  sqlite3_bind_int64(statement_.get(), index, number);
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

void Rows::read(int column, std::string& bytes) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  bytes = std::string_view(data, sqlite3_column_bytes(statement_.get(), column));
}

void Database::Close::operator()(sqlite3* handle) const noexcept { sqlite3_close_v2(handle); }
void Database::Close::operator()(sqlite3_stmt* statement) const noexcept { sqlite3_finalize(statement); }

Database::Database(const std::string& uri, int flags, std::string name) : name_(std::move(name)) {
  sqlite3* handle = nullptr;
  const int code =
      sqlite3_open_v2(uri.c_str(), &handle, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  if (code != SQLITE_OK) fail(code);
  sqlite3_busy_timeout(handle, 5000);
  // A file from elsewhere must not bring code of its own.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_SQL_LENGTH, 16'384);
}

void Database::execute(const std::string& sql) {
  const int code = sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr);
  if (code != SQLITE_OK) fail(code);
}

bool Database::try_execute(const char* sql) noexcept {
  return sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr) == SQLITE_OK;
}

void Database::fail(int code) const {
  const std::string cause =
      sqlite3_errcode(handle()) == code ? sqlite3_errmsg(handle()) : sqlite3_errstr(code);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_TOOBIG ||
      code == SQLITE_CONSTRAINT) {
    damaged(cause);
  }
  throw Error(pb::Error::CODE_INTERNAL,
              name_ + ": " + cause + "; check the disk's free space and permissions");
}

void Database::damaged(const std::string& cause) const {
  // SQLite's words may quote the file.
  throw Error::bad_file(name_ + " is damaged (" + model::repaired(cause, 200) + "); get another copy of it");
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* made = nullptr;
    const int code = sqlite3_prepare_v3(handle(), sql, -1, SQLITE_PREPARE_PERSISTENT, &made, nullptr);
    if (code != SQLITE_OK) fail(code);
    statement.reset(made);
  }
  return statement.get();
}

}  // namespace statescope::store
