#include <fcntl.h>
#include <pthread.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <string>

#include "platform/platform.hpp"

namespace statescope::platform {

ThreadExitHook::ThreadExitHook(void (*on_exit)(void*)) {
  pthread_key_t key{};
  valid_ = pthread_key_create(&key, on_exit) == 0;
  key_ = key;
}

ThreadExitHook::~ThreadExitHook() {
  if (valid_) pthread_key_delete(key_);
}

void ThreadExitHook::watch_this_thread() {
  if (valid_) pthread_setspecific(key_, this);
}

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
#endif
  sigset_t signals;
  sigfillset(&signals);
  // A fault on this thread must still reach the game's crash reporter.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void keep_from_children(std::intptr_t socket) { fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC); }

bool trap_if_debugged() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0" && std::raise(SIGTRAP) == 0;
  }
  return false;
}

}  // namespace statescope::platform
