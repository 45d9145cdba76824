statescope_library(statescope_store
  SOURCES directory.cpp file.cpp file_check.cpp head.cpp intact.cpp keyframe.cpp log.cpp parts.cpp
          planes.cpp recording.cpp sqlite.cpp view.cpp view_lives.cpp view_states.cpp writer.cpp
  PUBLIC statescope_model statescope_proto
  PRIVATE statescope_process SQLite::SQLite3 Threads::Threads ${statescope_zstd})

# g++ vectorises their loops over whole columns only from -O3.
if(NOT STATESCOPE_SANITIZE)
  set_source_files_properties(keyframe.cpp parts.cpp planes.cpp PROPERTIES
    COMPILE_OPTIONS $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-O3>)
endif()
