cmake_minimum_required(VERSION 3.22)
project(Statescope VERSION 0.1.0 LANGUAGES CXX)

option(STATESCOPE_TOOLS "Build the server and the CLI" ${PROJECT_IS_TOP_LEVEL})
option(STATESCOPE_EXAMPLES "Build the examples" ${STATESCOPE_TOOLS})
option(STATESCOPE_TESTS "Build the tests and benchmarks" OFF)
option(STATESCOPE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(STATESCOPE_SHARED "Build a shared library" ${BUILD_SHARED_LIBS})
option(STATESCOPE_DISABLED "Run machines, and compile telemetry to nothing" OFF)
option(STATESCOPE_PORTABLE "Link into the server the libraries whose ABI differs between systems" OFF)
option(STATESCOPE_STRICT "Treat warnings as errors" OFF)
set(STATESCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(STATESCOPE_TESTS AND (STATESCOPE_SHARED OR STATESCOPE_DISABLED OR NOT STATESCOPE_TOOLS))
  message(FATAL_ERROR "STATESCOPE_TESTS needs STATESCOPE_TOOLS on, and STATESCOPE_SHARED and STATESCOPE_DISABLED off.")
endif()

include(cmake/Settings.cmake)
include(cmake/LibraryDependencies.cmake)

add_subdirectory(lib)

if(STATESCOPE_TOOLS)
  include(cmake/ToolDependencies.cmake)
  include(cmake/Dashboard.cmake)
  add_subdirectory(proto)
  statescope_library(statescope_json SOURCES server/json.cpp PUBLIC statescope_proto PRIVATE statescope_model)
  statescope_add_parts(server/platform server/store server/ingest server/query server/analysis server/export server/control)
  statescope_add_parts(server/access server/cluster server/api clients/cli)
endif()

if(STATESCOPE_EXAMPLES)
  add_subdirectory(examples)
endif()

if(STATESCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(STATESCOPE_INSTALL)
  include(cmake/Install.cmake)
endif()
