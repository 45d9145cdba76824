#include "clients/cli/child.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "clients/cli/failure.hpp"

extern char** environ;

namespace statescope::cli {
namespace {

std::atomic<pid_t> child{0};

// A terminal's Ctrl-C has reached the child already.
void pass_on(int signal, siginfo_t* info, void* /*context*/) {
  const pid_t id = child;
  if (id != 0 && (signal != SIGINT || info->si_pid != 0)) kill(id, signal);
}

}  // namespace

int run_child(std::vector<std::string> arguments, std::string variable) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  const std::string name = variable.substr(0, variable.find('=') + 1);
  std::vector<char*> environment{variable.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(name)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  // This process ignores SIGPIPE, which the child would inherit.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  struct sigaction action{};
  action.sa_sigaction = pass_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  pid_t id = 0;
  const int error = posix_spawnp(&id, argv[0], nullptr, &attributes, argv.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw Failure("cannot run " + in_quotes(arguments[0]) + ": " + std::strerror(error));

  child = id;
  int status = 0;
  while (waitpid(id, &status, 0) < 0) {
    if (errno != EINTR)
      throw Failure("lost track of " + in_quotes(arguments[0]) + ": " + std::strerror(errno));
  }
  child = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace statescope::cli
