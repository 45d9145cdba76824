# What `cpack` makes of the installed files: an archive, and on Linux a .deb.

set(CPACK_PACKAGE_NAME statescope)
set(CPACK_PACKAGE_VENDOR "The Statescope authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Debugger and recorder for the state machines in games")
set(CPACK_PACKAGE_DESCRIPTION "The server with its dashboard and command line, and the library that games link.")
string(TOLOWER statescope-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
  # Their static libraries do not mix.
  if(MSVC)
    string(APPEND CPACK_PACKAGE_FILE_NAME -msvc)
  else()
    string(APPEND CPACK_PACKAGE_FILE_NAME -mingw)
  endif()
elseif(APPLE)
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/prerm)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  # A game that links the static library links OpenSSL.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libssl-dev)
endif()

include(CPack)
