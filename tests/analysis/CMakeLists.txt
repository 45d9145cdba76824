# Optimised, since it plays long games, and shared with the benchmark.
statescope_library(analysis_games SOURCES game.cpp workloads.cpp PUBLIC statescope_analysis statescope_ingest)

statescope_test(analysis_test SOURCES check_test.cpp compare_test.cpp findings_test.cpp LINK analysis_games)
