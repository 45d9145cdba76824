#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "platform/platform.hpp"
#include "server/platform/desktop.hpp"

extern char** environ;

namespace statescope::platform {

void prepare_streams() { std::signal(SIGPIPE, SIG_IGN); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool takes_colour() { return is_terminal(stdout); }

bool pipe_is_closed() { return errno == EPIPE; }

bool take_own_console() { return false; }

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

}  // namespace statescope::platform
