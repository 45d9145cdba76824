add_executable(traffic_light main.cpp)
target_link_libraries(traffic_light PRIVATE Statescope::statescope)
