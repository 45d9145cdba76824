// The tables of a recording's file. docs/recording-format.md describes them.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "server/store/log.hpp"
#include "server/store/parts.hpp"
#include "server/store/sqlite.hpp"

namespace statescope::store {

enum class Access : std::uint8_t { read, write };

enum class Ended : std::uint8_t { not_yet, clean, abrupt };

// What a list of recordings shows, with no need to read a block.
struct Summary {
  Position position = 0;
  Micros time{};
  std::uint64_t frame = 0;
  std::uint64_t transitions = 0;
  std::uint64_t dropped = 0;
  std::uint64_t dropped_transitions = 0;
  std::uint32_t machines = 0;
  Ended ended = Ended::not_yet;
  // The game sends Report messages.
  bool by_name = false;
};

// A row of the directory.
struct Entry : Block {
  PartId records = 0;
  // The states at `end`.
  PartId keyframe = 0;
  PartId lives = 0;
  // The bounds of the ids in `lives`.
  MachineId low_id{};
  MachineId high_id{};
};

// Safe from any thread. One connection serves the writer and all readers, a statement at a time: rows
// never change once written, so no reader needs a transaction, and the log never grows on its account.
// Only Log's helper has another.
class File {
 public:
  struct Header {
    // A Hello message.
    std::string hello;
    // Random, to tell apart files of one recording, such as a clip from its source.
    std::uint64_t nonce = 0;
    Summary summary;
  };

  // Makes an empty recording that appears at `path` whole or not at all.
  static void create(const std::filesystem::path& path, std::string_view hello);
  // `name` is what messages call it.
  File(const std::filesystem::path& path, Access access, const std::string& name);

  // Runs `work` with no other call in between, and undoes its writes if it throws.
  void transaction(const std::function<void()>& work);
  // While it is logged, commits are cheap and the file has two others beside it.
  void start_log();
  // See Log::limit.
  void limit_log(int pages);
  void end_log();
  // Writes a closed copy, and lets other calls in meanwhile.
  void copy_to(const std::filesystem::path& path, const std::stop_token& stop);
  [[nodiscard]] std::uint64_t bytes();

  [[nodiscard]] Header header();
  void save_summary(const Summary& summary);

  // Catalog messages, and the tail's Batch messages, in order, up to the first damaged page.
  [[nodiscard]] std::vector<std::string> definitions();
  void add_definitions(std::string_view message);
  [[nodiscard]] std::vector<std::string> tail();
  void add_to_tail(Position first, std::string_view batch);
  void clear_tail();

  void each_entry(const std::function<void(const Entry&)>& visit);
  [[nodiscard]] Entry entry(std::size_t number);
  [[nodiscard]] std::string step_counts(std::size_t number);
  // Each gives the last block before `below` that has such a part.
  [[nodiscard]] std::optional<Entry> last_keyframe(std::size_t below);
  [[nodiscard]] std::optional<Entry> last_lives(std::size_t below);
  void add_entry(const Entry& entry, std::string_view step_counts);

  // Empty if it is missing or its pages are damaged.
  [[nodiscard]] std::string part(PartId id);
  [[nodiscard]] PartId add_part(std::string_view bytes);

  [[nodiscard]] std::int64_t note_count();
  // The first `count` to be added, in the order of their times.
  [[nodiscard]] std::vector<Note> notes(std::int64_t count);
  void add_note(const Note& note);

 private:
  template <class T, class... Values>
  T one(const char* sql, const Values&... values);
  std::vector<std::string> all(const char* sql);
  void expect_schema();
  std::optional<Entry> find_entry(const char* sql, std::size_t number);
  std::optional<Entry> entry_below(const char* sql, std::size_t below);
  template <class... Values>
  void write(const char* sql, const Values&... values);

  std::recursive_mutex mutex_;
  std::filesystem::path path_;
  Database database_;
  std::optional<Log> log_;
};

}  // namespace statescope::store
