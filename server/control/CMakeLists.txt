statescope_library(statescope_control
  SOURCES arguments.cpp arrivals.cpp breakpoint_calls.cpp breakpoints.cpp commands.cpp games.cpp session.cpp
          targets.cpp wait.cpp
  PUBLIC statescope_library statescope_query
  PRIVATE statescope_json spdlog::spdlog)
