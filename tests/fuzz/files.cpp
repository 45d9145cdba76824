// A file from elsewhere, through queries, analyses and exports. The first byte of an input picks the
// question. Each four after it edit the sample: a cell, a place in it, a way to change it, and a value.
#include <sqlite3.h>

#include <array>
#include <fstream>

#include "server/analysis/answer.hpp"
#include "server/error.hpp"
#include "server/export/export.hpp"
#include "server/json.hpp"
#include "server/query/answer.hpp"
#include "server/query/cache.hpp"
#include "server/store/file_check.hpp"
#include "server/store/recording.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/sample.hpp"

namespace statescope::fuzz {
namespace {

constexpr std::array questions{
    R"({"charts":{"at":{"frame":2}}})",
    R"({"machines":{"values":true}})",
    R"({"machines":{"at":{"position":8},"order":2,"values":true}})",
    R"({"records":{}})",
    R"({"records":{"match":{"machine":"door"},"backward":true}})",
    R"({"inspect":{"position":3}})",
    R"({"why":{"machine":"both"}})",
    R"({"why":{"machine":"#1","at":{"time":0.000004}}})",
    R"({"lanes":{"machines":[1,2,3,4],"pixels":8,"values":true}})",
    R"({"population":{"chart":"Door","pixels":8}})",
    R"({"stats":{"chart":"Both"}})",
    R"({"bookmarks":{}})",
    R"({"findings":{}})",
    R"({"coverage":{}})",
    R"({"totals":{}})",
    R"({"diff":{"a":{"recordings":["a"]},"b":{"recordings":["b"]}}})",
    R"({"check":{"rules":"[[rule]]\nstate='Open'\nat_most='1us'\n[[rule]]\nwhen={to='Open'}\nthen={to='Shut'}\nwithin=1"}})"};
constexpr std::array formats{"csv", "jsonl", "perfetto", "mermaid", "dot", "clip"};
// The last is a server's: it closes an upload that has no end.
constexpr std::size_t choices = questions.size() + formats.size() + 1;

struct Cell {
  std::string update;
  // Expanded, if it is a part.
  std::string bytes;
  std::int64_t number = 0;
  bool is_number = false;
  bool is_part = false;
};

void write_sample(const std::filesystem::path& path) {
  std::ofstream(path, std::ios::binary) << sample_file();
}

std::vector<Cell> read_cells() {
  const std::filesystem::path path = scratch("cells");
  write_sample(path);
  store::Database database(path.string(), SQLITE_OPEN_READONLY, "the sample");
  std::vector<Cell> cells;
  for (const std::string table : {"recording", "catalog", "blocks", "parts", "tail", "notes"}) {
    sqlite3_stmt* row = nullptr;
    sqlite3_prepare_v2(database.handle(), ("SELECT rowid, * FROM " + table).c_str(), -1, &row, nullptr);
    while (sqlite3_step(row) == SQLITE_ROW) {
      for (int column = 1; column < sqlite3_column_count(row); ++column) {
        const std::string name = sqlite3_column_name(row, column);
        Cell cell{.update = "UPDATE OR IGNORE " + table + " SET " + name +
                            " = ? WHERE rowid = " + std::to_string(sqlite3_column_int64(row, 0)),
                  .is_number = sqlite3_column_type(row, column) == SQLITE_INTEGER,
                  .is_part = name == "bytes" || name == "step_counts"};
        const auto* bytes = cell.is_number ? "" : static_cast<const char*>(sqlite3_column_blob(row, column));
        if (!cell.is_number) cell.bytes.assign(bytes, sqlite3_column_bytes(row, column));
        if (cell.is_part) cell.bytes = expanded(cell.bytes);
        cell.number = sqlite3_column_int64(row, column);
        cells.push_back(cell);
      }
    }
    sqlite3_finalize(row);
  }
  store::remove_file(path);
  return cells;
}

void change(Cell& cell, unsigned place, unsigned way, std::uint8_t value) {
  const auto shifted = std::uint64_t{value} << (place % 64);
  if (cell.is_number) {
    cell.number =
        static_cast<std::int64_t>(way % 2 == 0 ? value : static_cast<std::uint64_t>(cell.number) ^ shifted);
    return;
  }
  const std::size_t at = (place | (way & 0xF0U) << 4U) % (cell.bytes.size() + 1);
  // It replaces a byte, or now and then inserts or removes one.
  cell.bytes.replace(at, way % 8 == 7 ? 0 : 1, way % 8 == 6 ? 0 : 1, static_cast<char>(value));
}

void edit(const std::filesystem::path& path, std::string_view edits) {
  static const std::vector<Cell> cells = read_cells();
  // Blobs are few, and hold most of what can be wrong.
  static const std::vector<std::size_t> odds = [] {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < cells.size(); ++i)
      numbers.insert(numbers.end(), cells[i].is_number ? 1 : 7, i);
    return numbers;
  }();
  std::map<std::size_t, Cell> changed;
  for (; edits.size() >= 4; edits.remove_prefix(4)) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(edits.data());
    const std::size_t number = odds[bytes[0] % odds.size()];
    change(changed.try_emplace(number, cells[number]).first->second, bytes[1], bytes[2], bytes[3]);
  }
  store::Database database(path.string(), SQLITE_OPEN_READWRITE, "the sample");
  database.execute("PRAGMA journal_mode = OFF; BEGIN");
  for (const auto& [number, cell] : changed) {
    const std::string bytes = cell.is_part ? compressed(cell.bytes) : cell.bytes;
    cell.is_number ? database.run(cell.update.c_str(), cell.number)
                   : database.run(cell.update.c_str(), std::string_view(bytes));
  }
  database.execute("COMMIT");
}

void ask(const std::filesystem::path& path, std::size_t choice) {
  if (choice == choices - 1)
    return ingest::Builder(store::Recording::open(path, store::Access::write)).close();
  store::View view = store::open_file(path);
  if (choice >= questions.size()) {
    pb::ExportRequest request;
    request.set_format(formats.at(choice - questions.size()));
    return exports::write(view, request, [](std::string_view, double) {}, {});
  }
  pb::Request request;
  from_json(questions.at(choice), request);
  const analysis::Shelf shelf{.list = [&] { return std::vector{view.info()}; },
                              .open = [&](const std::string&) { return view; },
                              .identify = [](const std::string& id) { return id; }};
  const pb::Reply reply = analysis::is_analysis(request) ? analysis::answer(shelf, request, {})
                                                         : query::answer(view, request, {});
  // A client refuses a whole reply for one string that is not UTF-8.
  expect(pb::Reply().ParseFromString(reply.SerializeAsString()));
}

}  // namespace

std::vector<std::string> seeds() {
  query::set_cache({});
  const std::filesystem::path path = scratch("seed");
  std::vector<std::string> all;
  for (std::size_t choice = 0; choice < choices; ++choice) {
    // It throws if a question has gone out of date.
    write_sample(path);
    ask(path, choice);
    all.push_back(static_cast<char>(choice) + std::string("\x07\0\0\x01", 4));
  }
  store::remove_file(path);
  return all;
}

void run(std::string_view input) {
  if (input.empty()) return;
  query::set_cache({});
  const std::filesystem::path path = scratch("files");
  write_sample(path);
  edit(path, input.substr(1, 64));
  try {
    ask(path, static_cast<unsigned char>(input.front()) % choices);
  } catch (const Error& refusal) {
    expect(refusal.code() != pb::Error::CODE_INTERNAL);
  } catch (const model::Malformed&) {  // NOLINT(bugprone-empty-catch): the right answer to damage.
  }
  store::remove_file(path);
}

}  // namespace statescope::fuzz
