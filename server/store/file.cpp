#include "server/store/file.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "server/error.hpp"
#include "server/platform/process.hpp"
#include "server/store/file_check.hpp"
#include "server/store/intact.hpp"

namespace statescope::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* schema = R"(
  CREATE TABLE recording (hello BLOB, nonce INTEGER, position INTEGER, time INTEGER, frame INTEGER,
    transitions INTEGER, dropped INTEGER, dropped_transitions INTEGER, machines INTEGER, ended INTEGER,
    by_name INTEGER);
  CREATE TABLE catalog (id INTEGER PRIMARY KEY, message BLOB);
  CREATE TABLE blocks (number INTEGER PRIMARY KEY, first INTEGER, next INTEGER, first_time INTEGER,
    last_time INTEGER, top_frame INTEGER, transitions INTEGER, records INTEGER, keyframe INTEGER,
    lives INTEGER, low_id INTEGER, high_id INTEGER, step_counts BLOB);
  CREATE TABLE parts (id INTEGER PRIMARY KEY, bytes BLOB);
  CREATE TABLE tail (first INTEGER PRIMARY KEY, batch BLOB);
  CREATE TABLE notes (id INTEGER PRIMARY KEY, time INTEGER, text TEXT, author TEXT);
)";

std::string uri_of(const fs::path& path) {
  const std::unique_ptr<sqlite3_str, void (*)(sqlite3_str*)> uri(
      sqlite3_str_new(nullptr), [](sqlite3_str* text) { sqlite3_free(sqlite3_str_finish(text)); });
  for (const char8_t byte : fs::absolute(path).generic_u8string())
    sqlite3_str_appendf(uri.get(), "%%%02X", byte);
  return std::string("file:") + sqlite3_str_value(uri.get());
}

Database open(const fs::path& path, Access access, const std::string& name) {
  const Journal journal = check_file(path, name);
  if (access == Access::write) return {uri_of(path), SQLITE_OPEN_READWRITE, name};
  // SQLite would otherwise make a new log beside it, and fail where it cannot.
  return {uri_of(path) + (journal == Journal::log_missing ? "?immutable=1" : ""), SQLITE_OPEN_READONLY, name};
}

Database open_new(const fs::path& path) {
  remove_file(path);
  Database database(uri_of(path), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, path.string());
  database.execute("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  return database;
}

Entry entry_in(const Rows& row) {
  Entry e;
  row.into(e.number, e.first, e.end, e.first_time, e.last_time, e.top_frame, e.transitions, e.records,
           e.keyframe, e.lives, e.low_id, e.high_id);
  e.dropped = e.records == 0;
  return e;
}

// Stops at damage, and lets a failure of the disk pass on.
void read_until_damage(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    if (error.code() != pb::Error::CODE_BAD_FILE) throw;
  }
}

}  // namespace

void File::create(const fs::path& path, std::string_view hello) {
  const fs::path draft = fs::path(path) += ".part";
  try {
    Database database = open_new(draft);
    database.execute(
        "PRAGMA auto_vacuum = INCREMENTAL; BEGIN; PRAGMA application_id = " + std::to_string(application_id) +
        "; PRAGMA user_version = " + std::to_string(format_version) + ";" + schema);
    database.run("INSERT INTO recording VALUES (?, random(), 0, 0, 0, 0, 0, 0, 0, 0, 0)", hello);
    database.execute("COMMIT");
  } catch (const Error&) {
    remove_file(draft);
    throw;
  }
  remove_file(path);
  fs::rename(draft, path);
}

File::File(const fs::path& path, Access access, const std::string& name)
    : path_(path), database_(open(path, access, name)) {
  // Debian builds SQLite to overwrite what is deleted, which would write each tail twice.
  database_.execute(
      "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA cache_size = -256;"
      "PRAGMA cell_size_check = ON");
  expect_schema();
}

// Any other table, column, index or trigger could make a plain statement do anything, for any time.
void File::expect_schema() {
  std::string_view rest = schema;
  for (Rows rows = database_.select("SELECT sql FROM sqlite_master"); rows.next();) {
    std::string statement;
    rows.into(statement);
    statement = "\n  " + statement + ";";
    if (!rest.starts_with(statement)) database_.damaged("it has a table, index, view or trigger of its own");
    rest.remove_prefix(statement.size());
  }
  if (rest != "\n") database_.damaged("a table is missing");
}

template <class T, class... Values>
T File::one(const char* sql, const Values&... values) {
  const std::scoped_lock lock(mutex_);
  T found{};
  if (Rows rows = database_.select(sql, values...); rows.next()) rows.into(found);
  return found;
}

std::vector<std::string> File::all(const char* sql) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> found;
  // Pages that point to each other could give the same rows without end.
  std::uint64_t left = bytes();
  read_until_damage([&] {
    for (Rows rows = database_.select(sql); rows.next();) {
      rows.into(found.emplace_back());
      if (found.back().size() + 4 > left) return;
      left -= found.back().size() + 4;
    }
  });
  return found;
}

template <class... Values>
void File::write(const char* sql, const Values&... values) {
  const std::scoped_lock lock(mutex_);
  database_.run(sql, values...);
}

void File::transaction(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  database_.run("BEGIN");
  try {
    work();
    database_.run("COMMIT");
  } catch (...) {
    static_cast<void>(database_.try_execute("ROLLBACK"));
    throw;
  }
}

void File::start_log() {
  const std::scoped_lock lock(mutex_);
  database_.execute("PRAGMA journal_mode = WAL");
  log_.emplace(database_, uri_of(path_));
}

void File::limit_log(int pages) {
  const std::scoped_lock lock(mutex_);
  if (log_) log_->limit(pages);
}

void File::end_log() {
  const std::scoped_lock lock(mutex_);
  log_.reset();
  const auto freeing = platform::free_in_background(fs::path(path_) += "-wal");
  database_.execute("PRAGMA incremental_vacuum");
  // This fails while another process reads the file. The checkpoint still makes the main file whole.
  if (!database_.try_execute("PRAGMA journal_mode = DELETE"))
    database_.execute("PRAGMA wal_checkpoint(TRUNCATE)");
}

void File::copy_to(const fs::path& path, const std::stop_token& stop) {
  Database copy = open_new(path);
  std::unique_lock lock(mutex_);
  // A backup follows the writes that its own source connection makes between its steps.
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", database_.handle(), "main");
  if (backup == nullptr) copy.fail(sqlite3_errcode(copy.handle()));
  int code = SQLITE_OK;
  while (!stop.stop_requested() && (code = sqlite3_backup_step(backup, 256)) == SQLITE_OK) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  sqlite3_backup_finish(backup);
  lock.unlock();
  if (stop.stop_requested()) throw Cancelled();
  if (code != SQLITE_DONE) copy.fail(code);
  copy.execute("UPDATE recording SET ended = 2 WHERE ended = 0; PRAGMA journal_mode = DELETE");
}

std::uint64_t File::bytes() {
  return one<std::uint64_t>("PRAGMA page_count") * one<std::uint64_t>("PRAGMA page_size");
}

File::Header File::header() {
  const std::scoped_lock lock(mutex_);
  Rows rows = database_.select("SELECT * FROM recording");
  if (!rows.next()) database_.fail(SQLITE_CORRUPT);
  Header header;
  Summary& s = header.summary;
  rows.into(header.hello, header.nonce, s.position, s.time, s.frame, s.transitions, s.dropped,
            s.dropped_transitions, s.machines, s.ended, s.by_name);
  if (rows.next()) database_.fail(SQLITE_CORRUPT);
  return header;
}

void File::save_summary(const Summary& s) {
  write(
      "UPDATE recording SET position = ?, time = ?, frame = ?, transitions = ?, dropped = ?, "
      "dropped_transitions = ?, machines = ?, ended = ?, by_name = ?",
      s.position, s.time, s.frame, s.transitions, s.dropped, s.dropped_transitions, s.machines, s.ended,
      s.by_name);
}

std::vector<std::string> File::definitions() { return all("SELECT message FROM catalog ORDER BY id"); }
void File::add_definitions(std::string_view message) {
  write("INSERT INTO catalog VALUES (NULL, ?)", message);
}

std::vector<std::string> File::tail() { return all("SELECT batch FROM tail ORDER BY first"); }
void File::add_to_tail(Position first, std::string_view batch) {
  write("INSERT OR REPLACE INTO tail VALUES (?, ?)", first, batch);
}
void File::clear_tail() { write("DELETE FROM tail WHERE first >= 0"); }

void File::each_entry(const std::function<void(const Entry&)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (Rows rows =
           database_.select("SELECT number, first, next, first_time, last_time, top_frame, transitions, "
                            "records, keyframe, lives, low_id, high_id FROM blocks ORDER BY number");
       rows.next();) {
    visit(entry_in(rows));
  }
}

std::optional<Entry> File::find_entry(const char* sql, std::size_t number) {
  const std::scoped_lock lock(mutex_);
  Rows rows = database_.select(sql, number);
  if (!rows.next()) return std::nullopt;
  return entry_in(rows);
}

std::optional<Entry> File::entry_below(const char* sql, std::size_t below) {
  const std::scoped_lock lock(mutex_);
  const auto found = find_entry(sql, below);
  // SQLite trusts its pages to be in order, and callers walk on from the row that they get.
  if (found && found->number >= below) database_.fail(SQLITE_CORRUPT);
  return found;
}

Entry File::entry(std::size_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = find_entry("SELECT * FROM blocks WHERE number = ?", number);
  if (!found) database_.fail(SQLITE_CORRUPT);
  return *found;
}

std::string File::step_counts(std::size_t number) {
  return one<std::string>("SELECT step_counts FROM blocks WHERE number = ?", number);
}

std::optional<Entry> File::last_keyframe(std::size_t below) {
  return entry_below("SELECT * FROM blocks WHERE number < ? AND keyframe != 0 ORDER BY number DESC LIMIT 1",
                     below);
}

std::optional<Entry> File::last_lives(std::size_t below) {
  return entry_below("SELECT * FROM blocks WHERE number < ? AND lives != 0 ORDER BY number DESC LIMIT 1",
                     below);
}

void File::add_entry(const Entry& e, std::string_view step_counts) {
  write("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", e.number, e.first, e.end,
        e.first_time, e.last_time, e.top_frame, e.transitions, e.records, e.keyframe, e.lives, e.low_id,
        e.high_id, step_counts);
}

std::string File::part(PartId id) {
  std::string bytes;
  read_until_damage([&] { bytes = one<std::string>("SELECT bytes FROM parts WHERE id = ?", id); });
  return bytes;
}

PartId File::add_part(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  database_.run("INSERT INTO parts VALUES (NULL, ?)", bytes);
  return sqlite3_last_insert_rowid(database_.handle());
}

std::int64_t File::note_count() { return one<std::int64_t>("SELECT max(id) FROM notes"); }

std::vector<Note> File::notes(std::int64_t count) {
  const std::scoped_lock lock(mutex_);
  std::vector<Note> notes;
  std::int64_t last = 0;
  for (Rows rows =
           database_.select("SELECT id, time, text, author FROM notes WHERE id BETWEEN 1 AND ?", count);
       rows.next();) {
    const std::int64_t before = last;
    Note& note = notes.emplace_back();
    rows.into(last, note.time, note.text, note.by);
    expect_intact(last > before);
    expect_time(note.time);
    expect_text(note.text);
    expect_text(note.by);
  }
  std::ranges::stable_sort(notes, {}, &Note::time);
  return notes;
}

void File::add_note(const Note& note) {
  write("INSERT INTO notes VALUES (NULL, ?, ?, ?)", note.time, note.text, note.by);
}

}  // namespace statescope::store
