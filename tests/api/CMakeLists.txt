statescope_test(api_test SOURCES client.cpp server_test.cpp
  LINK statescope_test_script statescope_api statescope_asio THREADED)
