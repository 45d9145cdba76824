add_library(unloadable_game MODULE unloadable_game.cpp)
target_link_libraries(unloadable_game PRIVATE Statescope::statescope)
target_link_options(unloadable_game PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(unloadable_game PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

statescope_test(fsm_test SOURCES cases_test.cpp lifetimes_test.cpp styles_test.cpp LINK statescope_recorder ${CMAKE_DL_LIBS} THREADED)
add_dependencies(fsm_test unloadable_game)
target_compile_definitions(fsm_test PRIVATE UNLOADABLE_GAME="$<TARGET_FILE:unloadable_game>")

statescope_test(statechart_test SOURCES allocations.cpp property_test.cpp statechart_test.cpp LINK statescope_recorder)
