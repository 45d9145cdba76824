// SQLite's connection and statements, with failures thrown as Error.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "statescope/definitions.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace statescope::store {

class Database;

// One run of a statement. What it is bound to must outlive it.
class Rows {
 public:
  Rows(Database& database, sqlite3_stmt* statement) : database_(&database), statement_(statement) {}

  // Whether there is another row.
  bool next();

  // Reads the row's columns, in order.
  template <class... Into>
  void into(Into&... values) const {
    int column = 0;
    (read(column++, values), ...);
  }

  // A string_view is a BLOB, and a string is TEXT.
  void bind(int index, std::string_view blob);
  void bind(int index, const std::string& text);
  void bind(int index, Micros time) { bind(index, time.count()); }
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void bind(int index, T number) {
    bind_integer(index, static_cast<std::int64_t>(number));
  }

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const noexcept;
  };

  void bind_integer(int index, std::int64_t number);
  [[nodiscard]] std::int64_t integer(int column) const;
  void read(int column, std::string& bytes) const;
  void read(int column, Micros& time) const { time = Micros(integer(column)); }
  template <class T>
  void read(int column, T& number) const {
    number = static_cast<T>(integer(column));
  }

  Database* database_;
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

// Used by one thread at a time.
class Database {
 public:
  // `name` is what messages call the file.
  Database(const std::string& uri, int flags, std::string name);

  // Statements with no parameters.
  void execute(const std::string& sql);
  [[nodiscard]] bool try_execute(const char* sql) noexcept;

  // `sql` is a literal, and is prepared once.
  template <class... Values>
  [[nodiscard]] Rows select(const char* sql, const Values&... values) {
    Rows rows(*this, prepared(sql));
    [[maybe_unused]] int index = 0;
    (rows.bind(++index, values), ...);
    return rows;
  }
  template <class... Values>
  void run(const char* sql, const Values&... values) {
    select(sql, values...).next();
  }

  [[nodiscard]] sqlite3* handle() const noexcept { return handle_.get(); }
  [[noreturn]] void fail(int code) const;
  [[noreturn]] void damaged(const std::string& cause) const;

 private:
  struct Close {
    void operator()(sqlite3* handle) const noexcept;
    void operator()(sqlite3_stmt* statement) const noexcept;
  };

  sqlite3_stmt* prepared(const char* sql);

  std::string name_;
  std::unique_ptr<sqlite3, Close> handle_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace statescope::store
