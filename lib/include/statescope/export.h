/* Marks what a shared build of the library exports, for C and C++. CMake defines STATESCOPE_SHARED for such
 * a build and its users, and STATESCOPE_BUILDING for the build alone. */
#pragma once

#if !defined(STATESCOPE_SHARED)
#define STATESCOPE_API
#elif !defined(_WIN32)
#define STATESCOPE_API __attribute__((visibility("default")))
#elif defined(STATESCOPE_BUILDING)
#define STATESCOPE_API __declspec(dllexport)
#else
#define STATESCOPE_API __declspec(dllimport)
#define STATESCOPE_FROM_DLL
#endif

/* A DLL cannot export a thread_local. Its users call the functions that others inline. */
#ifdef _WIN32
#define STATESCOPE_THREAD_API
#else
#define STATESCOPE_THREAD_API STATESCOPE_API
#endif
