statescope_test(api_test SOURCES client.cpp gate_test.cpp limits_test.cpp server_test.cpp threads_test.cpp
  LINK statescope_test_script statescope_access statescope_api statescope_asio THREADED)

if(TARGET statescope_cluster_proto)
  target_sources(api_test PRIVATE fleet_test.cpp ../bench/process.cpp)
  target_compile_definitions(api_test PRIVATE UNPACKED="${PROJECT_SOURCE_DIR}/build/unpacked")
endif()
