# The programs of scripts/bench. Only the target `benchmarks` builds them.
add_custom_target(benchmarks)
add_dependencies(benchmarks statescope examples)

function(statescope_benchmark name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  add_dependencies(benchmarks ${name})
endfunction()

statescope_benchmark(bench_rows SOURCES rows.cpp LINK statescope_proto statescope_asio SQLite::SQLite3 CLI11::CLI11)
statescope_benchmark(bench_dispatch SOURCES dispatch*.cpp LINK Statescope::statescope statescope_asio)
# The shared library comes first, so that it gives the C functions.
statescope_benchmark(bench_probes SOURCES probes.cpp LINK Statescope::c Statescope::statescope)
statescope_benchmark(bench_shapes SOURCES shapes_game.cpp LINK Statescope::statescope)
statescope_benchmark(bench_query SOURCES query*.cpp LINK statescope_query statescope_ingest)
statescope_benchmark(bench_rates SOURCES rates.cpp LINK analysis_games)
statescope_benchmark(bench_compare SOURCES analysis.cpp compare.cpp outside.cpp process.cpp recorders.cpp shapes.cpp
                     LINK protobuf::libprotobuf statescope_asio)
target_compile_definitions(bench_compare PRIVATE STATESCOPE_PROGRAMS="$<TARGET_FILE_DIR:bench_compare>")

find_package(Tracy CONFIG QUIET)
if(Tracy_FOUND)
  # Any other build of Tracy listens on every interface.
  get_target_property(tracy_options Tracy::TracyClient INTERFACE_COMPILE_DEFINITIONS)
  if(TRACY_ONLY_LOCALHOST IN_LIST tracy_options AND TRACY_NO_BROADCAST IN_LIST tracy_options)
    statescope_benchmark(bench_tracy SOURCES tracy_game.cpp LINK Tracy::TracyClient CLI11::CLI11)
  endif()
endif()
