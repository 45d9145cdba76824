statescope_test(platform_test SOURCES platform_test.cpp LINK statescope_trace THREADED)
