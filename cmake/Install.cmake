# What `cmake --install` puts in place: the components `library` and `server`.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Statescope)
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/statescope)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS statescope_lib EXPORT StatescopeTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ TYPE INCLUDE)
install(EXPORT StatescopeTargets NAMESPACE Statescope:: DESTINATION ${config_folder})
configure_file(cmake/StatescopeConfig.cmake.in StatescopeConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/StatescopeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/StatescopeConfig.cmake ${PROJECT_BINARY_DIR}/StatescopeConfigVersion.cmake
        DESTINATION ${config_folder})
