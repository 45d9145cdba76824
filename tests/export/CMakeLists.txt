statescope_test(export_test SOURCES text_test.cpp LINK statescope_export)
