cmake_minimum_required(VERSION 3.22)
project(Statescope VERSION 0.1.0 LANGUAGES CXX)

option(STATESCOPE_TOOLS "Build the server, the CLI and the examples" ${PROJECT_IS_TOP_LEVEL})
option(STATESCOPE_TESTS "Build the tests and benchmarks" OFF)
option(STATESCOPE_DISABLED "Run machines, and compile telemetry to nothing" OFF)
option(STATESCOPE_STRICT "Treat warnings as errors" OFF)
set(STATESCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/Settings.cmake)

add_subdirectory(lib)

if(STATESCOPE_TOOLS)
  include(cmake/ToolDependencies.cmake)
  include(cmake/Dashboard.cmake)
  add_subdirectory(proto)
  statescope_add_parts(server/store server/ingest server/query server/analysis server/export server/control server/api)
  statescope_add_parts(clients/cli examples)
endif()

if(STATESCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
