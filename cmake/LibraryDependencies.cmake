# What the library is compiled with. Only the system's own libraries reach a game's link line.

find_package(Threads REQUIRED)

find_path(STATESCOPE_PROTOZERO protozero/pbf_writer.hpp DOC "The folder that holds protozero's headers")
if(STATESCOPE_PROTOZERO)
  set(protozero_headers ${STATESCOPE_PROTOZERO})
else()
  include(FetchContent)
  # Version 1.7.1. Its include folder has no CMakeLists.txt, so none of its targets joins the build.
  FetchContent_Declare(protozero
    GIT_REPOSITORY https://github.com/mapbox/protozero.git
    GIT_TAG f379578a3f7c8162aac0ac31c2696de09a5b5f93
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(protozero)
  FetchContent_GetProperties(protozero)
  set(protozero_headers ${protozero_SOURCE_DIR}/include)
endif()

if(STATESCOPE_DISABLED AND NOT STATESCOPE_TOOLS)
  return()
endif()

# Asio and Beast, with the calls that newer Boosts have removed turned off.
add_library(statescope_asio INTERFACE)
target_compile_definitions(statescope_asio INTERFACE BOOST_ASIO_NO_DEPRECATED)
if(NOT Boost_INCLUDE_DIR)
  find_package(Boost 1.81 CONFIG QUIET)
endif()
if(TARGET Boost::headers)
  target_link_libraries(statescope_asio INTERFACE Boost::headers)
else()
  # An unpacked Boost has no CMake files.
  find_path(Boost_INCLUDE_DIR boost/beast.hpp HINTS ${Boost_ROOT} ${BOOST_ROOT} ENV BOOST_ROOT PATH_SUFFIXES include)
  if(EXISTS "${Boost_INCLUDE_DIR}/boost/version.hpp")
    file(STRINGS ${Boost_INCLUDE_DIR}/boost/version.hpp boost_version REGEX "^#define BOOST_VERSION ")
  endif()
  if(NOT boost_version MATCHES "([0-9]+)" OR CMAKE_MATCH_1 LESS 108100)
    unset(Boost_INCLUDE_DIR CACHE)
    message(FATAL_ERROR "Statescope needs the headers of Boost 1.81 or later. Install them, or unpack Boost and "
                        "pass -DBoost_INCLUDE_DIR=FOLDER, where FOLDER holds boost/version.hpp.")
  endif()
  target_include_directories(statescope_asio SYSTEM INTERFACE ${Boost_INCLUDE_DIR})
endif()
target_link_libraries(statescope_asio INTERFACE Threads::Threads)
if(WIN32)
  target_link_libraries(statescope_asio INTERFACE ws2_32 mswsock)
endif()

find_package(OpenSSL 1.1.1 QUIET)
option(STATESCOPE_TLS "Let games reach https:// servers, with OpenSSL" ${OPENSSL_FOUND})
# The server cannot do without it.
if(STATESCOPE_TOOLS)
  set(STATESCOPE_TLS ON)
endif()
if(STATESCOPE_TLS)
  find_package(OpenSSL 1.1.1 REQUIRED)
endif()
