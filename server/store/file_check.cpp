#include "server/store/file_check.hpp"

#include <fstream>
#include <string_view>

#include "server/error.hpp"

namespace statescope::store {
namespace {

namespace fs = std::filesystem;

// Offsets in SQLite's header.
constexpr std::size_t page_size_at = 16;
constexpr std::size_t write_version_at = 18;
constexpr std::size_t page_count_at = 28;
constexpr std::size_t user_version_at = 60;
constexpr std::size_t application_id_at = 68;
constexpr std::size_t header_size = 100;
constexpr std::string_view magic{"SQLite format 3\0", 16};

std::uint64_t big_endian(std::string_view header, std::size_t at, std::size_t size) {
  std::uint64_t number = 0;
  for (const char byte : header.substr(at, size)) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

fs::path beside(fs::path path, const char* suffix) { return path += suffix; }

}  // namespace

Journal check_file(const fs::path& path, const std::string& name) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw Error::not_found("there is no file " + name);
  const std::string foreign = name + " is not a recording; choose a .statescope file";
  if (!failure && !fs::is_regular_file(status)) throw Error::bad_file(foreign);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error::bad_file("cannot read " + name + "; check its permissions");
  std::string header(header_size, '\0');
  header.resize(file.read(header.data(), header_size).gcount());

  const auto truncated = [&](const std::string& how) {
    return Error::bad_file(name + " is truncated (" + how + "); copy or download it again");
  };
  if (!magic.starts_with(header.substr(0, magic.size()))) throw Error::bad_file(foreign);
  if (header.size() < header_size) throw truncated(std::to_string(header.size()) + " bytes");
  if (big_endian(header, application_id_at, 4) != application_id) throw Error::bad_file(foreign);
  if (const auto version = big_endian(header, user_version_at, 4); version > format_version) {
    throw Error::bad_file(name + " is of a newer format (" + std::to_string(version) +
                          ", and this program reads " + std::to_string(format_version) +
                          "); update Statescope");
  }
  const bool logged = header[write_version_at] == 2;
  if (logged && fs::exists(beside(fs::canonical(path), "-wal"))) return Journal::log;

  // With a journal beside it, a commit is under way or was cut short, and SQLite sorts that out.
  const auto expected = big_endian(header, page_size_at, 2) * big_endian(header, page_count_at, 4);
  if (const auto size = fs::file_size(path); size < expected && !fs::exists(beside(path, "-journal"))) {
    throw truncated(std::to_string(size) + " of " + std::to_string(expected) + " bytes");
  }
  return logged ? Journal::log_missing : Journal::closed;
}

void remove_file(const fs::path& path) {
  std::error_code ignored;
  for (const char* suffix : {"", "-wal", "-shm", "-journal"}) fs::remove(beside(path, suffix), ignored);
}

}  // namespace statescope::store
