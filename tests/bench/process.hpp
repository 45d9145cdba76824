// A child process whose output and use of CPU and memory the benchmark reads.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace bench {

class Process {
 public:
  struct Usage {
    double cpu_seconds = 0;
    double peak_mebibytes = 0;
  };

  // A first argument with no slash is looked up on PATH.
  explicit Process(std::vector<std::string> arguments);
  // Kills it if it still runs.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Without its newline. Empty at the end of the output.
  std::string line();
  void interrupt() const;
  // Skips the rest of the output. Throws unless it exits, with this code at most.
  Usage wait(int highest_code = 0);

 private:
  std::string name_;
  pid_t pid_ = 0;
  std::FILE* output_ = nullptr;
};

// A field of a JSON object.
[[nodiscard]] double number_in(const std::string& json, const std::string& field);
[[nodiscard]] std::string text_in(const std::string& json, const std::string& field);

}  // namespace bench
