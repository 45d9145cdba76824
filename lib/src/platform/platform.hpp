// All that the library needs from the operating system beyond the standard library and Asio.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace statescope::platform {

// An environment variable, as UTF-8. Empty if it is not set.
[[nodiscard]] std::string variable(const char* name);

// Tells when threads exit. Unlike a thread_local with a destructor, it leaves nothing behind that keeps
// the library loaded or runs after it was unloaded.
class ThreadExitHook {
 public:
  // `on_exit` runs on each watched thread as it exits, while this object lives. With MinGW its
  // thread_locals have been reset by then.
  explicit ThreadExitHook(void (*on_exit)(void*));
  ~ThreadExitHook();
  ThreadExitHook(const ThreadExitHook&) = delete;
  ThreadExitHook& operator=(const ThreadExitHook&) = delete;

  void watch_this_thread();

 private:
  void (*on_exit_)(void*);
  unsigned long key_ = 0;
  bool valid_ = false;
};

// No other live thread has the same.
[[nodiscard]] std::uint64_t thread_id() noexcept;

// Has `in_child` called after each fork, in the child, while the library is loaded.
void on_fork(void (*in_child)());

// The cheapest steady counter there is. Its rate is constant, and unknown.
[[nodiscard]] std::uint64_t cycles() noexcept;

// Names the calling thread, and leaves signals to the game's own.
void become_background_thread();

// Keeps a socket out of the programs that the game starts.
void keep_from_children(std::intptr_t socket);

// Stops in a native debugger. False, with nothing done, if none is attached.
bool trap_if_debugged();

// The certificate authorities that the system trusts, as DER, where OpenSSL cannot find them itself.
[[nodiscard]] std::vector<std::string> system_authorities();

}  // namespace statescope::platform
