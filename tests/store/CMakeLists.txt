statescope_library(statescope_test_script SOURCES script.cpp PUBLIC statescope_ingest statescope_json)
target_compile_options(statescope_test_script PRIVATE -O0)

statescope_test(store_test SOURCES file_test.cpp hostile_test.cpp log_test.cpp view_test.cpp
  LINK statescope_test_script SQLite::SQLite3 THREADED)
