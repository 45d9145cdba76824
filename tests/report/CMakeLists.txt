statescope_test(report_test SOURCES control_test.cpp probe_test.cpp values_test.cpp LINK statescope_recorder statescope_asio)
