// Where credentials are kept: a small key-value store, which other processes may change too.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace statescope::access {

// Safe from any thread. Keys hold only a-z, 0-9 and ".". Calls throw Error if the store fails.
class Store {
 public:
  virtual ~Store() = default;

  [[nodiscard]] virtual std::map<std::string, std::string> all() = 0;
  // False, with nothing changed, if the key is taken.
  [[nodiscard]] virtual bool create(const std::string& key, const std::string& value) = 0;
  virtual void erase(const std::string& key) = 0;
  // Whether a server should start while it fails, and wait for it.
  [[nodiscard]] virtual bool is_remote() const { return false; }
};

[[nodiscard]] bool has_file_store(const std::filesystem::path& folder);
// tokens.db in a data folder. The first `create` makes both.
[[nodiscard]] std::unique_ptr<Store> file_store(const std::filesystem::path& folder);

}  // namespace statescope::access
