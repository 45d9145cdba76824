# What `cmake --install` puts in place. The component `library` needs no other.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Statescope)
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/statescope)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS statescope_lib statescope_c_shared EXPORT StatescopeTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ TYPE INCLUDE)
install(EXPORT StatescopeTargets NAMESPACE Statescope:: DESTINATION ${config_folder})
configure_file(cmake/StatescopeConfig.cmake.in StatescopeConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/StatescopeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/StatescopeConfig.cmake ${PROJECT_BINARY_DIR}/StatescopeConfigVersion.cmake
        DESTINATION ${config_folder})
install(FILES LICENSE THIRD_PARTY_NOTICES.md DESTINATION ${doc_folder})

if(NOT STATESCOPE_TOOLS)
  return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
install(TARGETS statescope)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
install(DIRECTORY clients/godot/addons DESTINATION ${CMAKE_INSTALL_DATADIR}/statescope/godot)
# A first game to look at. Built on the shared library, it would not find that once installed.
if(STATESCOPE_EXAMPLES AND NOT STATESCOPE_SHARED)
  install(PROGRAMS $<TARGET_FILE:traffic_light> TYPE BIN RENAME statescope-traffic-light${CMAKE_EXECUTABLE_SUFFIX})
endif()

if(UNIX)
  set(share ${CMAKE_INSTALL_DATADIR})
  install(FILES packaging/completions/statescope.bash DESTINATION ${share}/bash-completion/completions RENAME statescope)
  install(FILES packaging/completions/statescope.fish DESTINATION ${share}/fish/vendor_completions.d)
  # Debian's zsh reads the first under /usr, and the second under /usr/local.
  install(FILES packaging/completions/_statescope DESTINATION ${share}/zsh/vendor-completions)
  install(FILES packaging/completions/_statescope DESTINATION ${share}/zsh/site-functions)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  install(FILES packaging/statescope.service DESTINATION lib/systemd/system)
endif()

include(cmake/Licences.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()
