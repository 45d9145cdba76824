statescope_test(link_test THREADED
  SOURCES hostile_server_test.cpp link_test.cpp scripted_server.cpp
  LINK Statescope::statescope statescope_link statescope_proto statescope_asio)

# Its own objects come before the library's.
statescope_test(without_tls_test
  SOURCES without_tls_test.cpp ${PROJECT_SOURCE_DIR}/lib/src/net/tls.cpp ${PROJECT_SOURCE_DIR}/lib/src/net/stream.cpp
          ${PROJECT_SOURCE_DIR}/lib/src/net/address.cpp
  LINK Statescope::statescope statescope_model statescope_platform statescope_asio)
