#include <sqlite3.h>

#include "server/access/store.hpp"
#include "server/store/sqlite.hpp"

namespace statescope::access {
namespace {

namespace fs = std::filesystem;

constexpr const char* file_name = "tokens.db";

// Each call opens the file anew, so that it sees one that was made, restored or removed meanwhile.
class FileStore : public Store {
 public:
  explicit FileStore(const fs::path& folder) : path_(fs::absolute(folder / file_name)) {}

  std::map<std::string, std::string> all() override {
    std::map<std::string, std::string> found;
    if (!fs::exists(path_)) return found;
    store::Database database = open();
    for (store::Rows rows = database.select("SELECT key, value FROM credentials"); rows.next();) {
      std::string key;
      std::string value;
      rows.into(key, value);
      found[key] = std::move(value);
    }
    return found;
  }

  bool create(const std::string& key, const std::string& value) override {
    // Recordings will be kept there too.
    const fs::path folder = path_.parent_path();
    if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
    store::Database database = open();
    database.run("INSERT OR IGNORE INTO credentials VALUES (?, ?)", key, std::string_view(value));
    return sqlite3_changes(database.handle()) == 1;
  }

  void erase(const std::string& key) override { open().run("DELETE FROM credentials WHERE key = ?", key); }

 private:
  [[nodiscard]] store::Database open() const {
    const std::u8string name = path_.u8string();
    store::Database database({name.begin(), name.end()}, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                             path_.string());
    database.execute("CREATE TABLE IF NOT EXISTS credentials (key TEXT PRIMARY KEY, value BLOB)");
    return database;
  }

  fs::path path_;
};

}  // namespace

bool has_file_store(const fs::path& folder) { return fs::exists(folder / file_name); }

std::unique_ptr<Store> file_store(const fs::path& folder) { return std::make_unique<FileStore>(folder); }

}  // namespace statescope::access
