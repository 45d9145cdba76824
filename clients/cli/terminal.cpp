#include "clients/cli/terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "clients/cli/failure.hpp"
#include "model/names.hpp"
#include "platform/platform.hpp"
#include "server/export/text.hpp"
#include "server/platform/desktop.hpp"

namespace statescope::cli {

using namespace std::chrono_literals;

bool wants_colour() {
  return platform::variable("NO_COLOR").empty() && platform::variable("TERM") != "dumb" &&
         platform::takes_colour();
}

void write_all(std::FILE* stream, std::string_view bytes, std::string_view what) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0) return;
  if (platform::pipe_is_closed()) throw ClosedPipe();
  throw Failure("cannot write " + std::string(what) + ": " + std::strerror(errno));
}

void tell(std::string_view line) {
  std::fprintf(stderr, "statescope: %s\n", exports::harmless(model::repaired(line, 3 * line.size())).c_str());
}

ProgressBar::ProgressBar()
    : next_draw_(platform::is_terminal(stderr) ? std::chrono::steady_clock::now() + 300ms
                                               : std::chrono::steady_clock::time_point::max()) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fprintf(stderr, "\r%*s\r", 56, "");
}

void ProgressBar::update(double done, std::size_t bytes) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  drawn_ = true;
  constexpr int width = 32;
  const double part = std::clamp(done, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(part * width), '#');
  std::fprintf(stderr, "\r[%-*s] %3.0f%%  %.1f MB", width, filled.c_str(), part * 100,
               static_cast<double>(bytes) / 1e6);
}

}  // namespace statescope::cli
