# What needs no server, for the unit tests too.
statescope_library(statescope_cli_text
  SOURCES parse.cpp record_table.cpp table.cpp terminal.cpp
  PUBLIC statescope_export statescope_process)

add_executable(statescope completion.cpp
  arguments.cpp breakpoints.cpp control.cpp exporting.cpp grammar.cpp history.cpp http.cpp main.cpp openapi.cpp
  readable.cpp recordings.cpp recover.cpp serving.cpp source.cpp states.cpp stats.cpp tokens.cpp
  analysing.cpp checking.cpp findings.cpp grammar_serving.cpp live_game.cpp record.cpp shelf.cpp)
target_link_libraries(statescope PRIVATE
  statescope_cli_text statescope_analysis statescope_api statescope_methods statescope_query statescope_store statescope_assets
  statescope_ingest statescope_link statescope_asio statescope_access statescope_cluster statescope_net CLI11::CLI11
  $<TARGET_NAME_IF_EXISTS:absl::log_globals>)
statescope_utf8_program(statescope)
target_compile_definitions(statescope PRIVATE STATESCOPE_VERSION="${PROJECT_VERSION}")
# These run once, and optimising them would double the time that the CLI takes to build.
if(NOT CMAKE_UNITY_BUILD)
  set_source_files_properties(arguments.cpp grammar.cpp grammar_serving.cpp http.cpp openapi.cpp
                              PROPERTIES COMPILE_OPTIONS ${statescope_unoptimised})
endif()
