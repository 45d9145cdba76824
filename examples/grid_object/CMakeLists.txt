add_executable(grid_object main.cpp)
target_link_libraries(grid_object PRIVATE Statescope::statescope)
