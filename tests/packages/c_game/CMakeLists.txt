# A project in C alone, which the tests copy out of the checkout with the examples.
cmake_minimum_required(VERSION 3.22)
project(Game C)

set(CMAKE_C_STANDARD 99)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
find_package(Statescope 0.1 REQUIRED)

add_executable(traffic_light examples/traffic_light_c/main.c)
target_link_libraries(traffic_light PRIVATE Statescope::c)
