statescope_test(api_test SOURCES client.cpp gate_test.cpp limits_test.cpp server_test.cpp
  LINK statescope_test_script statescope_access statescope_api statescope_asio THREADED)
