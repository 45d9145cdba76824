statescope_test(c_test SOURCES commands_test.cpp handles_test.cpp LINK statescope_recorder statescope_c THREADED)
