add_executable(crowd main.cpp)
target_include_directories(crowd PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(crowd PRIVATE Statescope::statescope CLI11::CLI11)
statescope_utf8_program(crowd)
