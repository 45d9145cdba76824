statescope_test(trace_test SOURCES trace_test.cpp LINK statescope_trace THREADED)
statescope_test(spool_test SOURCES spool_test.cpp LINK statescope_trace)
