#include "clients/cli/terminal.hpp"

#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "clients/cli/failure.hpp"
#include "model/names.hpp"
#include "server/export/text.hpp"

extern char** environ;

namespace statescope::cli {
namespace {

using namespace std::chrono_literals;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

void survive_closed_pipes() { std::signal(SIGPIPE, SIG_IGN); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool wants_colour() {
  return is_terminal(stdout) && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

void write_all(std::FILE* stream, std::string_view bytes, std::string_view what) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0) return;
  if (errno == EPIPE) throw ClosedPipe();
  throw Failure("cannot write " + std::string(what) + ": " + std::strerror(errno));
}

void tell(std::string_view line) {
  std::fprintf(stderr, "statescope: %s\n", exports::harmless(model::repaired(line, 3 * line.size())).c_str());
}

void show_in_browser(const std::string& url) {
#ifdef __APPLE__
  std::string opener = "open";
#else
  if (variable("DISPLAY").empty() && variable("WAYLAND_DISPLAY").empty()) return;
  std::string opener = "xdg-open";
#endif
  std::string target = url;
  std::array<char*, 3> arguments{opener.data(), target.data(), nullptr};
  posix_spawnp(nullptr, opener.c_str(), nullptr, nullptr, arguments.data(), environ);
}

ProgressBar::ProgressBar()
    : next_draw_(is_terminal(stderr) ? std::chrono::steady_clock::now() + 300ms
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
