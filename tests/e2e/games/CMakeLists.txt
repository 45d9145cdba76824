# Games that only the end-to-end tests run.
add_executable(lab lab.cpp)
target_link_libraries(lab PRIVATE Statescope::statescope Threads::Threads)
target_compile_options(lab PRIVATE -O0)

add_executable(swarm swarm.cpp)
target_link_libraries(swarm PRIVATE Statescope::statescope Threads::Threads)
