enable_language(C)
add_executable(traffic_light_c main.c)
set_target_properties(traffic_light_c PROPERTIES C_STANDARD 99)
target_link_libraries(traffic_light_c PRIVATE Statescope::c)
