#include <fcntl.h>
#include <pthread.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#include <unistd.h>
#endif

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>

#include "platform/platform.hpp"

namespace statescope::platform {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

ThreadExitHook::ThreadExitHook(void (*on_exit)(void*)) : on_exit_(on_exit) {
  pthread_key_t key{};
  valid_ = pthread_key_create(&key, on_exit_) == 0;
  key_ = key;
}

ThreadExitHook::~ThreadExitHook() {
  if (valid_) pthread_key_delete(key_);
}

void ThreadExitHook::watch_this_thread() {
  if (valid_) pthread_setspecific(key_, this);
}

// It is a number on some systems, and a pointer on others.
std::uint64_t thread_id() noexcept { return (std::uintptr_t)pthread_self(); }

void on_fork(void (*in_child)()) { pthread_atfork(nullptr, nullptr, in_child); }

std::uint64_t cycles() noexcept {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

void become_background_thread() {
#ifdef __linux__
  pthread_setname_np(pthread_self(), "statescope");
#elif defined(__APPLE__)
  pthread_setname_np("statescope");
#endif
  sigset_t signals;
  sigfillset(&signals);
  // A fault on this thread must still reach the game's crash reporter.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void keep_from_children(std::intptr_t socket) { fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC); }

bool trap_if_debugged() {
#ifdef __APPLE__
  std::array<int, 4> question{CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
  kinfo_proc self{};
  std::size_t size = sizeof self;
  return sysctl(question.data(), question.size(), &self, &size, nullptr, 0) == 0 &&
         (self.kp_proc.p_flag & P_TRACED) != 0 && std::raise(SIGTRAP) == 0;
#else
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0" && std::raise(SIGTRAP) == 0;
  }
  return false;
#endif
}

std::vector<std::string> system_authorities() { return {}; }

}  // namespace statescope::platform
