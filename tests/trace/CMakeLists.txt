statescope_test(trace_test SOURCES trace_test.cpp LINK statescope_trace THREADED)
