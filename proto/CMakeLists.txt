# statescope_proto: protoc's C++ code, for the server, the CLI and tests. It must match the installed
# runtime, so it is generated here. Include "proto/pb.hpp", or one "statescope/v1/NAME.pb.h".

file(GLOB schemas CONFIGURE_DEPENDS statescope/v1/*.proto)
set(generated)
foreach(schema IN LISTS schemas)
  get_filename_component(name ${schema} NAME_WE)
  list(APPEND generated statescope/v1/${name}.pb.cc statescope/v1/${name}.pb.h)
endforeach()
list(TRANSFORM generated PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)

add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${CMAKE_CURRENT_BINARY_DIR} ${schemas}
  DEPENDS ${schemas}
  COMMENT "Generating protobuf code")

statescope_library(statescope_proto SOURCES ${generated} PUBLIC protobuf::libprotobuf)
target_include_directories(statescope_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(statescope_proto PRIVATE -w)
# Each generated file has the same static names.
set_target_properties(statescope_proto PROPERTIES UNITY_BUILD OFF)
