find_package(GTest REQUIRED)
include(GoogleTest)

# Builds only the tests that ThreadSanitizer runs.
add_custom_target(threaded_tests)

statescope_add_parts(support model trace link fsm conformance store ingest query export control api cli e2e/games bench)
