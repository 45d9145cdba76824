statescope_library(statescope_query
  SOURCES answer.cpp bookmarks.cpp cache.cpp charts.cpp index.cpp inspect.cpp lane.cpp lanes.cpp machines.cpp
          order.cpp population.cpp reader.cpp records.cpp resolve.cpp scan.cpp search.cpp stats.cpp summary.cpp
          walk.cpp why.cpp
  PUBLIC statescope_store statescope_model statescope_proto
  PRIVATE statescope_platform)
