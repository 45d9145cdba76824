statescope_library(statescope_process
  SOURCES ${statescope_system}_desktop.cpp ${statescope_system}_process.cpp
  PUBLIC statescope_platform)
