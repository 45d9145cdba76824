set(STATESCOPE_NATS AUTO CACHE STRING "Support fleets of servers: ON, OFF, or AUTO for when libnats is found")

if(STATESCOPE_NATS STREQUAL "AUTO")
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND AND NOT WIN32)
    pkg_check_modules(libnats QUIET IMPORTED_TARGET libnats>=3.4)
  endif()
elseif(STATESCOPE_NATS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(libnats REQUIRED IMPORTED_TARGET libnats>=3.4)
endif()

if(NOT TARGET PkgConfig::libnats)
  statescope_library(statescope_cluster SOURCES without_nats.cpp PUBLIC statescope_proto)
  return()
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/cluster.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/cluster.pb.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${PROJECT_SOURCE_DIR}/proto
          --cpp_out ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/cluster.proto
  DEPENDS cluster.proto
  COMMENT "Generating the fleet's protobuf code")
statescope_library(statescope_cluster_proto SOURCES ${generated} PUBLIC statescope_proto)
target_include_directories(statescope_cluster_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(statescope_cluster_proto PRIVATE -w)

statescope_library(statescope_cluster
  SOURCES bucket.cpp builders.cpp cache.cpp chores.cpp chunks.cpp claim.cpp directory.cpp jobs.cpp member.cpp nats.cpp
          pages.cpp peers.cpp rebuild.cpp router.cpp router_commands.cpp servers.cpp shared.cpp storing.cpp streams.cpp
  PUBLIC statescope_proto
  PRIVATE statescope_access statescope_analysis statescope_cluster_proto statescope_control statescope_platform
          PkgConfig::libnats spdlog::spdlog)
