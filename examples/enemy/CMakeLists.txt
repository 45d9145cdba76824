add_executable(enemy main.cpp)
target_link_libraries(enemy PRIVATE Statescope::statescope)
