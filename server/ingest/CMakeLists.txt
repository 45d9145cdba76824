statescope_library(statescope_ingest SOURCES builder.cpp machine_ids.cpp recovery.cpp reports.cpp PUBLIC statescope_store statescope_trace)

# The data folder, which only a running server needs.
statescope_library(statescope_library
  SOURCES disk.cpp folder.cpp keeper.cpp lease.cpp library.cpp library_files.cpp spool_watch.cpp
  PUBLIC statescope_ingest Threads::Threads
  PRIVATE SQLite::SQLite3 spdlog::spdlog)
