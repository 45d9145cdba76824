statescope_test(link_test THREADED
  SOURCES hostile_server_test.cpp link_test.cpp scripted_server.cpp
  LINK Statescope::statescope statescope_link statescope_proto statescope_asio)
