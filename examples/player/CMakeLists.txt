add_executable(player main.cpp)
target_link_libraries(player PRIVATE Statescope::statescope)
