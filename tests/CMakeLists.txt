find_package(GTest REQUIRED)
include(GoogleTest)

# What CTest runs, and the part of it that ThreadSanitizer does.
add_custom_target(cpp_tests)
add_custom_target(threaded_tests)

statescope_add_parts(support model trace report c link fsm conformance store ingest query analysis export control api cli e2e/games packages bench fuzz)
