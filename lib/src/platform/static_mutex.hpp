// A mutex that is ready before any constructor runs, so that a game's global objects may use the library.
#pragma once

#include <mutex>

namespace statescope::platform {

#ifdef _WIN32

// The std::mutex of MinGW, and of MSVC before 17.10, has no constexpr constructor.
class StaticMutex {
 public:
  void lock();
  void unlock();

 private:
  void* state_ = nullptr;
};

#else

using StaticMutex = std::mutex;

#endif

}  // namespace statescope::platform
