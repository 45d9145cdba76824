statescope_test(ingest_test SOURCES builder_test.cpp library_test.cpp limits_test.cpp
  LINK statescope_test_script statescope_library THREADED)
