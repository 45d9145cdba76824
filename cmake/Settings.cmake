# Compiler settings for this project's own targets, and the functions that declare them.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Nothing here is a module, and looking for imports would need clang-scan-deps.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  find_program(STATESCOPE_CCACHE ccache)
  if(STATESCOPE_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${STATESCOPE_CCACHE})
  endif()
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
  endif()
endif()

# The first word of the names of the files that call the operating system.
set(statescope_system posix)
if(WIN32)
  set(statescope_system windows)
  # Windows 10, without the macros that take common words such as max and ERROR.
  add_compile_definitions(_WIN32_WINNT=0x0A00 NOGDI NOMINMAX WIN32_LEAN_AND_MEAN)
endif()

set(statescope_unoptimised -O0)
if(MSVC)
  set(statescope_unoptimised /Od)
  add_compile_options(/bigobj /utf-8 /Zc:__cplusplus)
  # It does not know [[gnu::always_inline]], which is only for speed.
  add_compile_options(/wd5030)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
elseif(MINGW)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
  if(STATESCOPE_TOOLS OR STATESCOPE_EXAMPLES)
    enable_language(RC)
  endif()
endif()

if(STATESCOPE_STRICT AND NOT MSVC)
  # Options are given as designated initialisers that leave most fields out.
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -Werror)
  # g++ 12 raises these three inside its own standard library.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-tsan>")
  # clang 19 raises this one inside the stable_sort of that library.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-error=deprecated-declarations>)
endif()

if(STATESCOPE_SANITIZE)
  add_compile_options(-fsanitize=${STATESCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${STATESCOPE_SANITIZE})
endif()

function(statescope_add_parts)
  foreach(part IN LISTS ARGN)
    add_subdirectory(${part})
  endforeach()
endfunction()

# Gives a program UTF-8 arguments and paths on Windows too.
function(statescope_utf8_program name)
  if(MSVC)
    target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/utf8.manifest)
  elseif(WIN32)
    target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/utf8.rc)
  endif()
endfunction()

# A static library of the server or CLI, whose headers are included from the repository's root.
#   statescope_library(NAME SOURCES a.cpp [PUBLIC targets] [PRIVATE targets])
function(statescope_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A GoogleTest program. THREADED ones also run under ThreadSanitizer.
#   statescope_test(NAME SOURCES a_test.cpp [LINK targets] [THREADED])
function(statescope_test name)
  cmake_parse_arguments(arg "THREADED" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  # Tests spend their time compiling, not running.
  target_compile_options(${name} PRIVATE ${statescope_unoptimised})
  statescope_utf8_program(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_dependencies(cpp_tests ${name})
  set(label plain)
  if(arg_THREADED)
    set(label threaded)
    add_dependencies(threaded_tests ${name})
  endif()
  # A spool left in the user's own folder would go to whichever later server gets the same port.
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${label} TIMEOUT 300 ENVIRONMENT STATESCOPE_SPOOL=off)
endfunction()
