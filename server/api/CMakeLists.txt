# The table of methods is apart from the server, for clients.
statescope_library(statescope_methods SOURCES methods.cpp PUBLIC statescope_json)

statescope_library(statescope_api
  SOURCES answer.cpp blocking_socket.cpp greeting.cpp guard.cpp http.cpp login.cpp monitoring.cpp routes.cpp serve.cpp service.cpp
          sharing.cpp sockets.cpp threads.cpp transfers.cpp viewer.cpp websocket.cpp
  PUBLIC statescope_methods
  PRIVATE statescope_access statescope_analysis statescope_cluster statescope_control statescope_export statescope_net statescope_process
          statescope_asio Boost::url spdlog::spdlog)
