# Cross-compiles for 64-bit Windows with Debian's MinGW, against what scripts/mingw.sh puts in build/mingw-prefix.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GNU's archiver and linker take minutes over the many sections of a large C++ object, and LLVM's a second.
set(CMAKE_AR /usr/lib/llvm-19/bin/llvm-ar CACHE FILEPATH "The archiver")
set(CMAKE_RANLIB /usr/lib/llvm-19/bin/llvm-ranlib CACHE FILEPATH "The indexer of archives")
# With -static, nothing that is built needs a DLL of the compiler's beside it.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static -fno-use-linker-plugin \"-B${CMAKE_CURRENT_LIST_DIR}\"")
endforeach()

get_filename_component(mingw_prefix ${CMAKE_CURRENT_LIST_DIR}/../../build/mingw-prefix ABSOLUTE)
set(CMAKE_CXX_FLAGS_INIT "-isystem \"${mingw_prefix}/mended\"")
set(CMAKE_FIND_ROOT_PATH ${mingw_prefix})
set(CMAKE_PREFIX_PATH ${mingw_prefix})
set(OPENSSL_USE_STATIC_LIBS ON)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
