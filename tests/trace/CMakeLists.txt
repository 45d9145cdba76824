statescope_test(trace_test SOURCES trace_test.cpp LINK statescope_trace THREADED)
# Its games are forks.
if(NOT WIN32)
  statescope_test(spool_test SOURCES spool_test.cpp LINK statescope_trace)
endif()
