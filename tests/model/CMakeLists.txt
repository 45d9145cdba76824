statescope_test(model_test SOURCES machines_test.cpp names_test.cpp wire_test.cpp LINK statescope_model statescope_proto)
