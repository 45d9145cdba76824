#include "server/query/cache.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/platform.hpp"
#include "server/store/free_space.hpp"

namespace statescope::query {
namespace {

namespace fs = std::filesystem;

// Changes with the layout of any file, so that another version's are never read, and age out.
constexpr std::string_view extension = ".2";

fs::path default_folder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", ""}, {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
    const fs::path base = platform::variable(variable);
    if (base.is_absolute()) return base / below / "statescope" / "index";
  }
  return {};
}

struct Shared {
  std::mutex mutex;
  CacheOptions options{default_folder()};
  // What this process may write before it measures the folder again.
  std::uint64_t allowance = 0;
};

Shared& shared() {
  static Shared instance;
  return instance;
}

CacheOptions options() {
  const std::lock_guard lock(shared().mutex);
  return shared().options;
}

std::uint64_t on_disk(std::uint64_t bytes) { return (bytes + 4095) / 4096 * 4096; }

void trim(const fs::path& folder, std::uint64_t max_bytes) {
  struct File {
    fs::file_time_type written;
    std::uint64_t bytes;
    fs::path path;
  };
  std::vector<File> files;
  std::error_code error;
  for (fs::recursive_directory_iterator next(folder, error), end; next != end; next.increment(error)) {
    const std::uint64_t bytes = next->file_size(error);
    if (!error) files.push_back({next->last_write_time(error), on_disk(bytes), next->path()});
  }
  std::ranges::sort(files, std::greater{}, &File::written);
  std::uint64_t total = 0;
  for (const File& file : files) {
    total += file.bytes;
    // A recording's folder goes with its last file.
    if (total > max_bytes && fs::remove(file.path, error)) fs::remove(file.path.parent_path(), error);
  }
}

// Measuring the folder is slow, so each time it also makes room for an eighth of the limit.
void make_room(const CacheOptions& cache, std::uint64_t bytes) {
  {
    const std::lock_guard lock(shared().mutex);
    if (bytes <= shared().allowance) {
      shared().allowance -= bytes;
      return;
    }
    shared().allowance = cache.max_bytes / 8;
  }
  trim(cache.folder, cache.max_bytes - cache.max_bytes / 8 - bytes);
}

// The seed keeps a stretch of zeros, or another part's bytes, from passing.
std::uint32_t checksum(std::string_view bytes, std::uint64_t seed) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(bytes) + seed + 1);
}

template <class T>
std::string_view bytes_of(const T* items, std::size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

}  // namespace

void set_cache(CacheOptions options) {
  const std::lock_guard lock(shared().mutex);
  shared().options = std::move(options);
  shared().allowance = 0;
}

void forget(const std::string& identity) {
  const auto recording = [](const std::string& name) { return name.substr(0, name.rfind('-')); };
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator next(options().folder, error), end; next != end; next.increment(error)) {
    if (recording(next->path().filename().string()) == recording(identity))
      fs::remove_all(next->path(), ignored);
  }
}

CacheFile::CacheFile(const std::string& identity, const std::string& name) : options_(options()) {
  if (!options_.folder.empty()) path_ = options_.folder / identity / (name + std::string(extension));
}

CacheFile::~CacheFile() {
  file_.close();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

bool CacheFile::open() {
  // Reads are few and scattered, so a buffer would only fetch more than they need.
  file_.pubsetbuf(nullptr, 0);
  if (path_.empty() || file_.open(path_, std::ios::in | std::ios::binary) == nullptr) return false;
  const bool whole = read_at(0, &header_, sizeof header_);
  const std::uint32_t stated = std::exchange(header_.checksum, 0);
  return (whole && stated == checksum(bytes_of(&header_, 1), 0)) || discard();
}

bool CacheFile::read(std::uint64_t part, std::string& into) {
  into.clear();
  if (part >= header_.parts) return true;
  Part entry;
  if (!read_at(sizeof header_ + part * sizeof entry, &entry, sizeof entry) || entry.size > header_.bytes) {
    return discard();
  }
  into.resize(entry.size);
  return (read_at(entry.offset, into.data(), into.size()) && entry.checksum == checksum(into, part)) ||
         discard();
}

bool CacheFile::create() {
  if (path_.empty()) return false;
  std::error_code error;
  // The index repeats what recordings say, so it is no more public than they are.
  if (fs::create_directories(options_.folder, error))
    fs::permissions(options_.folder, fs::perms::owner_all, error);
  fs::create_directory(path_.parent_path(), error);
  draft_ = path_;
  draft_ += "." + std::to_string(std::random_device{}());
  return file_.open(draft_, std::ios::out | std::ios::binary) != nullptr;
}

void CacheFile::write(std::span<const std::string> parts, std::uint32_t tag) {
  std::vector<Part> directory;
  directory.reserve(parts.size());
  std::uint64_t bytes = sizeof(Header) + parts.size() * sizeof(Part);
  for (const std::string& part : parts) {
    directory.push_back({static_cast<std::uint32_t>(bytes), static_cast<std::uint32_t>(part.size()),
                         checksum(part, directory.size())});
    bytes += part.size();
  }
  bool good =
      on_disk(bytes) <= std::min<std::uint64_t>(options_.max_bytes / 2, std::numeric_limits<int>::max());
  // The cache often shares its disk with recordings, which come first.
  const store::FreeSpace space = store::free_space(path_.parent_path());
  good = good && space.bytes >= 2 * space.margin + bytes;
  if (good) {
    make_room(options_, on_disk(bytes));
    Header header{static_cast<std::uint32_t>(parts.size()), tag, static_cast<std::uint32_t>(bytes)};
    header.checksum = checksum(bytes_of(&header, 1), 0);
    std::string content;
    content.reserve(bytes);
    content.append(bytes_of(&header, 1)).append(bytes_of(directory.data(), directory.size()));
    for (const std::string& part : parts) content += part;
    good = file_.sputn(content.data(), std::ssize(content)) == std::ssize(content);
  }
  std::error_code error;
  if (file_.close() != nullptr && good) fs::rename(draft_, path_, error);
}

bool CacheFile::read_at(std::uint64_t offset, void* into, std::size_t size) {
  const auto wanted = static_cast<std::streamsize>(size);
  try {
    return size == 0 || (file_.pubseekpos(static_cast<std::streamoff>(offset)) != -1 &&
                         file_.sgetn(static_cast<char*>(into), wanted) == wanted);
  } catch (const std::ios::failure&) {
    return false;
  }
}

bool CacheFile::discard() {
  file_.close();
  std::error_code ignored;
  fs::remove(path_, ignored);
  return false;
}

}  // namespace statescope::query
