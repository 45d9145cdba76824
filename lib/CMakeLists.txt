# What a game links: one library, made of the parts below. It sees the public headers only.
if(STATESCOPE_SHARED)
  add_library(statescope_lib SHARED)
  target_compile_definitions(statescope_lib INTERFACE STATESCOPE_SHARED)
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(statescope_lib PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
else()
  add_library(statescope_lib STATIC)
endif()
add_library(Statescope::statescope ALIAS statescope_lib)
# The headers inline the hot path, so only a patch release keeps the ABI.
set_target_properties(statescope_lib PROPERTIES
  OUTPUT_NAME statescope EXPORT_NAME statescope LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(statescope_lib INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(statescope_lib INTERFACE cxx_std_20)
if(STATESCOPE_DISABLED)
  target_compile_definitions(statescope_lib INTERFACE STATESCOPE_DISABLED)
  add_compile_definitions(STATESCOPE_DISABLED)
endif()

# A game that is itself a shared library exports none of this one.
if(STATESCOPE_SHARED OR NOT STATESCOPE_STRICT)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
  add_compile_definitions(BOOST_ASIO_DISABLE_VISIBILITY)
endif()
if(STATESCOPE_SHARED)
  add_compile_definitions(STATESCOPE_SHARED STATESCOPE_BUILDING)
endif()
# A parent's flags reach this folder: its warnings are not meant for it, and Asio needs exceptions.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options("$<IF:$<BOOL:${MSVC}>,/w;/EHsc,-w;-fexceptions>")
endif()

# One part: every source in src/NAME, and the parts that it may use. The server and tests link single parts.
function(statescope_part name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(statescope_${name} STATIC ${sources})
  target_compile_features(statescope_${name} PUBLIC cxx_std_20)
  target_include_directories(statescope_${name} PUBLIC include src)
  target_include_directories(statescope_${name} SYSTEM PRIVATE ${protozero_headers})
  target_link_libraries(statescope_${name} PUBLIC ${ARGN})
  set_target_properties(statescope_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_sources(statescope_lib PRIVATE $<TARGET_OBJECTS:statescope_${name}>)
endfunction()

# The system's libraries that a part calls. cmake/StatescopeConfig.cmake.in finds them again for an installed one.
function(statescope_part_needs name)
  target_link_libraries(statescope_${name} PRIVATE ${ARGN})
  target_link_libraries(statescope_lib PRIVATE ${ARGN})
endfunction()

statescope_part(model)
statescope_part(platform)
statescope_part_needs(platform Threads::Threads)
statescope_part(trace statescope_model statescope_platform)
statescope_part(report statescope_trace)
statescope_part(fsm statescope_report)
statescope_part(probe statescope_report)
statescope_part(scope statescope_report)
statescope_part(c statescope_probe statescope_scope)
if(NOT STATESCOPE_DISABLED)
  statescope_part(link statescope_report)
  target_link_libraries(statescope_link PRIVATE statescope_asio)
  target_link_libraries(statescope_scope PRIVATE statescope_link)
endif()

# Their loops over columns need the vectoriser.
if(NOT STATESCOPE_SANITIZE AND NOT MSVC)
  target_compile_options(statescope_model PRIVATE $<$<CONFIG:Release>:-O3>)
  # Position-independent code would otherwise not inline a function that another file may call.
  target_compile_options(statescope_fsm PRIVATE -fno-semantic-interposition)
  target_compile_options(statescope_trace PRIVATE $<$<CONFIG:Release>:-O3>)
endif()

add_subdirectory(src/c)
