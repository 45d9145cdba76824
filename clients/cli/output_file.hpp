// A file that a command writes.
#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "clients/cli/failure.hpp"
#include "clients/cli/terminal.hpp"

namespace statescope::cli {

namespace fs = std::filesystem;

// Takes the target's place only when it is whole, so that a failed export spoils no earlier file.
class OutputFile {
 public:
  explicit OutputFile(const fs::path& target)
      : name_(in_quotes(target.string())), target_(fs::weakly_canonical(target)) {
    // A device or a pipe cannot be replaced, only written to.
    const bool replaceable = !fs::exists(target) || fs::is_regular_file(target);
    if (replaceable) partial_ = target_.string() + ".partial";
    file_ = std::fopen((replaceable ? partial_ : target).string().c_str(), "wb");
    if (file_ == nullptr) throw Failure("cannot write " + name_ + ": " + std::strerror(errno));
  }
  ~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    std::error_code ignored;
    if (!partial_.empty()) fs::remove(partial_, ignored);
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes) { write_all(file_, bytes, name_); }

  void finish() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0)
      throw Failure("cannot write " + name_ + ": " + std::strerror(errno));
    if (!partial_.empty()) fs::rename(partial_, target_);
  }

 private:
  std::string name_;
  fs::path target_;
  fs::path partial_;
  std::FILE* file_ = nullptr;
};

}  // namespace statescope::cli
