# Installs the licence of each thing in THIRD_PARTY_NOTICES.md, from the copy that was built in.

set(licence_folder ${doc_folder}/licences)

# statescope_licence(NAME PACKAGE...), with the names that Debian and vcpkg give the package.
function(statescope_licence name)
  set(paths)
  foreach(package IN LISTS ARGN)
    list(APPEND paths share/${package}/copyright share/doc/${package}/copyright)
  endforeach()
  find_file(licence NAMES ${paths} PATHS ${CMAKE_PREFIX_PATH} /usr NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(licence)
    file(REAL_PATH ${licence} licence)
    install(FILES ${licence} DESTINATION ${licence_folder} RENAME ${name}.txt)
  else()
    message(STATUS "The licence of ${name} was not found, so an installed copy will lack it")
  endif()
endfunction()

statescope_licence(boost boost-beast libboost1.81-dev libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev)
statescope_licence(cli11 cli11 libcli11-dev)
statescope_licence(fmt fmt libfmt-dev)
statescope_licence(openssl openssl libssl-dev)
statescope_licence(protobuf protobuf libprotobuf-dev)
statescope_licence(protozero protozero libprotozero-dev)
statescope_licence(spdlog spdlog libspdlog-dev)
statescope_licence(sqlite sqlite3 libsqlite3-dev)
statescope_licence(tomlplusplus tomlplusplus libtomlplusplus-dev)
statescope_licence(zstd zstd libzstd-dev)
if(MINGW)
  statescope_licence(mingw-w64 mingw-w64-common)
endif()
if(TARGET absl::base)
  statescope_licence(abseil abseil libabsl-dev)
endif()
# Debian's files only point to this text, and @bufbuild/protobuf comes with none.
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${licence_folder} RENAME Apache-2.0.txt OPTIONAL)

foreach(file @fontsource-variable/inter/LICENSE @tanstack/react-virtual/LICENSE @tanstack/virtual-core/LICENSE
             elkjs/LICENSE.md lucide-react/LICENSE react/LICENSE react-dom/LICENSE scheduler/LICENSE)
  cmake_path(GET file PARENT_PATH package)
  cmake_path(GET package FILENAME name)
  install(FILES web/node_modules/${file} DESTINATION ${licence_folder} RENAME ${name}.txt)
endforeach()
