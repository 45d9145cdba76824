# The tests build it in a project of its own. It is declared here so that scripts/lint checks it.
add_executable(every_style EXCLUDE_FROM_ALL game/every_style.cpp)
target_link_libraries(every_style PRIVATE Statescope::statescope)
