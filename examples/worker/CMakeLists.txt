add_executable(worker main.cpp)
target_link_libraries(worker PRIVATE Statescope::statescope)
