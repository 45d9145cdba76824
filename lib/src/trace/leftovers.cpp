#include "trace/leftovers.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "platform/platform.hpp"
#include "trace/page.hpp"

namespace statescope::trace {
namespace {

std::string first_bytes(const std::filesystem::path& path, std::size_t count) {
  std::string bytes(count, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
  return bytes;
}

// Of live games too, oldest first.
std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> spools_in(
    const std::filesystem::path& folder) {
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> spools;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    // A game takes hold of its file before it gives it a size.
    if (entry->path().extension() == spool_extension && entry->file_size(error) > 0 && !error)
      spools.emplace_back(entry->last_write_time(error), entry->path());
  }
  std::ranges::sort(spools);
  return spools;
}

}  // namespace

std::filesystem::path path_from(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::filesystem::path spool_folder(std::string_view setting, std::string* trouble) {
  const std::string variable = platform::variable("STATESCOPE_SPOOL");
  if (setting.empty()) setting = variable;
  if (setting == "off") return {};
  std::string untold;
  return setting.empty() ? platform::spool_folder(trouble != nullptr ? *trouble : untold)
                         : path_from(setting);
}

Remains Leftover::read() const {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return read_spool(first_bytes(path, error ? 0 : size));
}

bool Leftover::finish_file() const {
  const Remains remains = read();
  const std::filesystem::path target = path_from(destination.substr(file_scheme.size()));
  std::ifstream written(target, std::ios::binary);
  model::Message message;
  if (!model::read_stream_start(written, message) || message.body != remains.hello) return false;
  // The game may have died in the middle of a message.
  std::streamoff whole = written.tellg();
  while (model::read_message(written, message)) whole = written.tellg();
  written.close();
  std::error_code error;
  std::filesystem::resize_file(target, whole, error);
  if (error) return false;

  std::ofstream out(target, std::ios::binary | std::ios::app);
  for (const model::Message& rest : remains.messages) model::write_message(out, rest);
  if (!out.flush()) return false;
  file->remove();
  return true;
}

std::vector<Leftover> claim_leftovers(const std::filesystem::path& folder,
                                      const std::function<bool(const std::string&)>& wanted) {
  std::vector<Leftover> claimed;
  for (auto& [time, path] : spools_in(folder)) {
    std::string destination = destination_of(first_bytes(path, sizeof(SpoolHead)));
    if (destination.empty() || !wanted(destination)) continue;
    if (auto file = platform::HeldFile::claim(path))
      claimed.push_back({std::move(path), std::move(destination), std::move(file)});
  }
  return claimed;
}

void prune_leftovers(const std::filesystem::path& folder) {
  const auto spools = spools_in(folder);
  if (spools.size() < max_leftovers) return;
  std::size_t dead = 0;
  for (auto spool = spools.rbegin(); spool != spools.rend(); ++spool) {
    const auto file = platform::HeldFile::claim(spool->second);
    if (file != nullptr && ++dead >= max_leftovers) file->remove();
  }
}

}  // namespace statescope::trace
