find_package(GTest REQUIRED)
include(GoogleTest)

# What CTest runs, and the part of it that ThreadSanitizer does.
add_custom_target(cpp_tests)
add_custom_target(threaded_tests)

statescope_add_parts(support platform trace c link store ingest api)
# For Windows, only those above: they use threads, files and sockets.
if(NOT WIN32)
  statescope_add_parts(model report fsm conformance query analysis export control cli e2e/games packages bench fuzz)
endif()
