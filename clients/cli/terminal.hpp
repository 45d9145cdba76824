// What the CLI writes to the standard streams.
#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

namespace statescope::cli {

// Whether the standard output is a terminal, and neither NO_COLOR nor TERM says otherwise.
[[nodiscard]] bool wants_colour();

// Writes and flushes. Throws ClosedPipe, or Failure naming `what`.
void write_all(std::FILE* stream, std::string_view bytes, std::string_view what);

inline void print(std::string_view bytes) { write_all(stdout, bytes, "the output"); }

// One harmless line for the user, on the standard error.
void tell(std::string_view line);

// Drawn on the standard error, if that is a terminal and the work takes long enough to need it.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // `done` is from 0 to 1.
  void update(double done, std::size_t bytes);

 private:
  std::chrono::steady_clock::time_point next_draw_;
  bool drawn_ = false;
};

}  // namespace statescope::cli
