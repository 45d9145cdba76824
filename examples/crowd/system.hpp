// What the crowd needs beyond the standard library.
#pragma once

#ifdef _WIN32
#include <windows.h>
#else
#include <csignal>
#include <ctime>
#endif

namespace crowd {

enum class Cpu { process, thread };

#ifdef _WIN32

inline double cpu_seconds(Cpu whose) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  if (whose == Cpu::process) GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  if (whose == Cpu::thread) GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
  const auto seconds = [](FILETIME time) {
    return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) / 1e7;
  };
  return seconds(kernel) + seconds(user);
}

inline void be_killed() { TerminateProcess(GetCurrentProcess(), 137); }

#else

inline double cpu_seconds(Cpu whose) {
  timespec now{};
  clock_gettime(whose == Cpu::process ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

inline void be_killed() { std::raise(SIGKILL); }

#endif

}  // namespace crowd
