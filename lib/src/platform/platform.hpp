// All that the library needs from the operating system beyond the standard library and Asio.
#pragma once

#include <cstdint>

namespace statescope::platform {

// Tells when threads exit. Unlike a thread_local with a destructor, it leaves nothing behind that keeps
// the library loaded or runs after it was unloaded.
class ThreadExitHook {
 public:
  // `on_exit` runs on each watched thread as it exits, while this object lives.
  explicit ThreadExitHook(void (*on_exit)(void*));
  ~ThreadExitHook();
  ThreadExitHook(const ThreadExitHook&) = delete;
  ThreadExitHook& operator=(const ThreadExitHook&) = delete;

  void watch_this_thread();

 private:
  unsigned key_ = 0;
  bool valid_ = false;
};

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

}  // namespace statescope::platform
