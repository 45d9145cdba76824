find_package(pugixml REQUIRED)

add_executable(scxml_runner scxml_runner.cpp)
target_link_libraries(scxml_runner PRIVATE statescope_recorder pugixml::pugixml)
target_compile_options(scxml_runner PRIVATE -O0)
add_dependencies(cpp_tests scxml_runner)

statescope_test(conformance_test SOURCES conformance_test.cpp LINK protobuf::libprotobuf)
add_dependencies(conformance_test scxml_runner)
target_compile_definitions(conformance_test PRIVATE SCXML_RUNNER="$<TARGET_FILE:scxml_runner>"
                                                    SCXML_CASES="${PROJECT_SOURCE_DIR}/../shared/scxml"
                                                    SCXML_OWN_CHART="${CMAKE_CURRENT_SOURCE_DIR}/job.scxml")
