# A game's own project, which the tests copy out of the checkout with the examples.
cmake_minimum_required(VERSION 3.22)
project(Game CXX)

# As strict and as old as games come.
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Werror -fno-exceptions -fno-rtti)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Statescope GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Statescope)
else()
  find_package(Statescope 0.1 REQUIRED)
endif()

add_executable(traffic_light examples/traffic_light/main.cpp)
target_link_libraries(traffic_light PRIVATE Statescope::statescope)
# It exports all that is not hidden, as a game that is a plug-in would.
set_target_properties(traffic_light PROPERTIES ENABLE_EXPORTS ON)

add_executable(every_style every_style.cpp)
target_link_libraries(every_style PRIVATE Statescope::statescope)

# Its compile command shows what became of the project's flags.
file(CONFIGURE OUTPUT bystander.cpp CONTENT "int main() {}\n")
add_executable(bystander ${PROJECT_BINARY_DIR}/bystander.cpp)
