# statescope_assets: the dashboard's files, built with npm and embedded as "server/api/assets.hpp" declares.

if(CMAKE_HOST_WIN32)
  set(npm_suffix .cmd)
endif()
find_program(STATESCOPE_NPM NAMES npm${npm_suffix} REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/* ${web}/public/* ${PROJECT_SOURCE_DIR}/proto/*.proto)
list(FILTER web_sources EXCLUDE REGEX "/src/gen/")
file(GLOB web_settings ${web}/*.json ${web}/*.ts ${web}/*.html)

add_custom_command(
  OUTPUT ${web}/node_modules/.package-lock.json
  COMMAND ${STATESCOPE_NPM} ci --no-audit --no-fund --loglevel=error
  DEPENDS ${web}/package-lock.json
  WORKING_DIRECTORY ${web}
  COMMENT "Installing the dashboard's packages")
add_custom_command(
  OUTPUT ${web}/dist/index.html
  COMMAND ${STATESCOPE_NPM} run --silent build
  DEPENDS ${web}/node_modules/.package-lock.json ${web_sources} ${web_settings}
  WORKING_DIRECTORY ${web}
  COMMENT "Building the dashboard")
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/assets.cpp
  COMMAND node ${PROJECT_SOURCE_DIR}/cmake/embed.mjs ${web}/dist ${PROJECT_BINARY_DIR}/assets.cpp
  DEPENDS ${web}/dist/index.html ${PROJECT_SOURCE_DIR}/cmake/embed.mjs
  COMMENT "Embedding the dashboard")

statescope_library(statescope_assets SOURCES ${PROJECT_BINARY_DIR}/assets.cpp)
target_compile_options(statescope_assets PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wno-overlength-strings>)
