// How a command ends.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace statescope::cli {

enum class Exit { yes = 0, no = 1, error = 2 };

// Its message is the one line that the user sees: what was wrong, and what to do.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No server answers at STATESCOPE_URL.
class NoServer : public Failure {
 public:
  using Failure::Failure;
};

// The reader of the standard output has had enough, as `head` does.
struct ClosedPipe {};

[[nodiscard]] inline std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

}  // namespace statescope::cli
