// The sender thread for a game with no server: writes its messages to a file.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>

#include "link/link.hpp"

namespace statescope::detail {

// Makes an empty file, and gives its absolute path. It replaces nothing: a name that is taken gets a
// number, and in a folder the file is named after the recording.
[[nodiscard]] std::filesystem::path create_stream_file(std::string_view wanted, const std::string& recording,
                                                       std::error_code& error);

class FileLink final : public Link {
 public:
  // Starts the thread. The hub must outlive `finish`.
  FileLink(Hub& hub, std::filesystem::path path, const std::string& hello);
  ~FileLink() override;

  [[nodiscard]] bool connected() const noexcept override { return false; }
  void wait_for_welcome(std::chrono::milliseconds /*limit*/) override {}
  bool finish() override;

 private:
  void finish_earlier_files();
  void write_until_finished();

  Hub& hub_;
  const std::filesystem::path path_;
  std::ofstream file_;

  std::mutex mutex_;
  std::condition_variable woken_;
  bool wake_ = false;
  bool finishing_ = false;

  std::thread thread_;
};

}  // namespace statescope::detail
