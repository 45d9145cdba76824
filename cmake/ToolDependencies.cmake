# What the server and the CLI link, and a game never does.

if(STATESCOPE_PORTABLE)
  set(Protobuf_USE_STATIC_LIBS ON)
  set(Boost_USE_STATIC_LIBS ON)
  # Debian has no static build of these two, and their headers can stand alone.
  add_library(spdlog::spdlog INTERFACE IMPORTED)
  target_compile_definitions(spdlog::spdlog INTERFACE SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)
  add_library(tomlplusplus::tomlplusplus INTERFACE IMPORTED)
else()
  find_package(spdlog REQUIRED)
  find_package(tomlplusplus REQUIRED)
endif()

# Newer protobufs come with a config file that also brings Abseil; Debian's has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()
if(NOT TARGET protobuf::protoc)
  # A cross-build's own would not run here.
  find_program(STATESCOPE_PROTOC protoc REQUIRED)
  add_executable(protobuf::protoc IMPORTED)
  set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${STATESCOPE_PROTOC})
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(zstd REQUIRED)
set(statescope_zstd $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)
