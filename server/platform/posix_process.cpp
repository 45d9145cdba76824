#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "platform/platform.hpp"
#include "server/platform/process.hpp"

extern char** environ;

namespace statescope::platform {
namespace {

std::atomic<pid_t> child{0};

// A terminal's Ctrl-C has reached the child already.
void pass_on(int signal, siginfo_t* info, void* /*context*/) {
  const pid_t id = child;
  if (id != 0 && (signal != SIGINT || info->si_pid != 0)) kill(id, signal);
}

}  // namespace

void prepare_to_serve() {
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // It would make eight heaps for each CPU, and each keeps the most that any query took from it.
  mallopt(M_ARENA_MAX, static_cast<int>(std::thread::hardware_concurrency()));
  // It would raise these with the largest block that it has seen freed, and then keep such blocks.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  // macOS reports no hard limit, and refuses to be asked for none.
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 24'576));
  setrlimit(RLIMIT_NOFILE, &files);
}

void prepare_to_listen(std::intptr_t socket) {
  const int on = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  keep_from_children(socket);
}

std::shared_ptr<void> free_in_background(const std::filesystem::path& file) {
  const int held = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (held < 0) return nullptr;
  return {nullptr, [held](void* /*nothing*/) {
            try {
              std::thread(close, held).detach();
            } catch (const std::system_error&) {
              close(held);
            }
          }};
}

std::filesystem::path user_data_folder() {
  const std::filesystem::path home = variable("HOME");
#ifdef __APPLE__
  return home / "Library/Application Support";
#else
  const std::filesystem::path chosen = variable("XDG_DATA_HOME");
  return chosen.is_absolute() ? chosen : home / ".local/share";
#endif
}

int run_child(std::vector<std::string> arguments, const std::string& name, const std::string& value) {
  const auto failure = [&](int error, const std::string& what) {
    return std::system_error(error, std::generic_category(), what + " \"" + arguments[0] + '"');
  };
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::string setting = name + '=' + value;
  std::vector<char*> environment{setting.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(name + '=')) environment.push_back(*entry);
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
  if (error != 0) throw failure(error, "cannot run");

  child = id;
  int status = 0;
  while (waitpid(id, &status, 0) < 0) {
    if (errno != EINTR) throw failure(errno, "lost track of");
  }
  child = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace statescope::platform
