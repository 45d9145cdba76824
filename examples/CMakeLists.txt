add_custom_target(examples)
find_package(CLI11 REQUIRED)

foreach(game traffic_light traffic_light_c worker player grid_object enemy arena crowd)
  add_subdirectory(${game})
  add_dependencies(examples ${game})
endforeach()
