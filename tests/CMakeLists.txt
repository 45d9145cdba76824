find_package(GTest REQUIRED)
include(GoogleTest)

# What CTest runs, and the part of it that ThreadSanitizer does.
add_custom_target(cpp_tests)
add_custom_target(threaded_tests)

statescope_add_parts(support model platform trace report c link fsm store ingest query analysis export control api cli)
if(NOT WIN32)
  statescope_add_parts(conformance e2e/games packages bench fuzz)
endif()
