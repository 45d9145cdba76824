# The table of methods is apart from the server, for clients.
statescope_library(statescope_methods SOURCES methods.cpp PUBLIC statescope_json)

statescope_library(statescope_api
  SOURCES guard.cpp http.cpp routes.cpp serve.cpp service.cpp threads.cpp viewer.cpp websocket.cpp
  PUBLIC statescope_methods
  PRIVATE statescope_analysis statescope_control statescope_export statescope_process statescope_asio Boost::url spdlog::spdlog)
