statescope_library(statescope_analysis
  SOURCES analyser.cpp answer.cpp check.cpp coverage.cpp diff.cpp findings.cpp judges.cpp limits.cpp
          partings.cpp pileup.cpp refusals.cpp restless.cpp rules.cpp stuck.cpp totals.cpp
  PUBLIC statescope_query
  PRIVATE tomlplusplus::tomlplusplus)
