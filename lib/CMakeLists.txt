find_path(STATESCOPE_PROTOZERO protozero/pbf_writer.hpp REQUIRED)

# Asio and Beast, with the calls that newer Boosts have removed turned off.
if(STATESCOPE_TOOLS OR NOT STATESCOPE_DISABLED)
  find_package(Boost 1.81 REQUIRED)
  add_library(statescope_asio INTERFACE)
  target_link_libraries(statescope_asio INTERFACE Boost::headers Threads::Threads)
  target_compile_definitions(statescope_asio INTERFACE BOOST_ASIO_NO_DEPRECATED)
endif()

# One part of the library: every source in src/NAME.
function(statescope_part name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(statescope_${name} STATIC ${sources})
  target_compile_features(statescope_${name} PUBLIC cxx_std_20)
  target_include_directories(statescope_${name} PUBLIC include src)
  target_include_directories(statescope_${name} SYSTEM PRIVATE ${STATESCOPE_PROTOZERO})
  target_link_libraries(statescope_${name} PUBLIC ${ARGN})
  set_target_properties(statescope_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

statescope_part(model)
statescope_part(platform Threads::Threads)
statescope_part(trace statescope_model statescope_platform)
statescope_part(report statescope_trace)
statescope_part(fsm statescope_report)
statescope_part(probe statescope_report)
statescope_part(scope statescope_report)
if(STATESCOPE_DISABLED)
  target_compile_definitions(statescope_model PUBLIC STATESCOPE_DISABLED)
else()
  statescope_part(link statescope_report)
  target_link_libraries(statescope_link PRIVATE statescope_asio)
  target_link_libraries(statescope_scope PRIVATE statescope_link)
endif()

# What a game links. It sees the public headers only.
add_library(statescope_lib INTERFACE)
add_library(Statescope::statescope ALIAS statescope_lib)
target_include_directories(statescope_lib INTERFACE include)
target_compile_features(statescope_lib INTERFACE cxx_std_20)
target_link_libraries(statescope_lib INTERFACE $<LINK_ONLY:statescope_fsm> $<LINK_ONLY:statescope_probe>
                                               $<LINK_ONLY:statescope_scope>)
target_compile_definitions(statescope_lib INTERFACE $<$<BOOL:${STATESCOPE_DISABLED}>:STATESCOPE_DISABLED>)

# Their loops over columns need the vectoriser.
if(NOT STATESCOPE_SANITIZE AND NOT MSVC)
  target_compile_options(statescope_model PRIVATE $<$<CONFIG:Release>:-O3>)
  # Position-independent code would otherwise not inline a function that another file may call.
  target_compile_options(statescope_fsm PRIVATE -fno-semantic-interposition)
  target_compile_options(statescope_trace PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
