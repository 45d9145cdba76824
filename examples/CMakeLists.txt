add_custom_target(examples)

foreach(game traffic_light traffic_light_c worker player grid_object enemy arena crowd)
  add_subdirectory(${game})
  add_dependencies(examples ${game})
endforeach()
