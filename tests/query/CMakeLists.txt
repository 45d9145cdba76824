statescope_test(query_test
  SOURCES cache_test.cpp cases_test.cpp damage_test.cpp moments_test.cpp ranges_test.cpp records_test.cpp story.cpp world.cpp
  LINK statescope_query statescope_ingest statescope_test_script SQLite::SQLite3)
