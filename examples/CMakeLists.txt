add_custom_target(examples)

foreach(game traffic_light worker player grid_object enemy arena crowd)
  statescope_add_parts(${game})
  if(TARGET ${game})
    add_dependencies(examples ${game})
  endif()
endforeach()
