# Debian's own file would give Linux's headers and libraries. scripts/mingw.sh copies this one beside Windows's.

if(NOT TARGET Boost::headers)
  get_filename_component(boost_prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${boost_prefix}/include)
  add_library(Boost::url INTERFACE IMPORTED)
  target_link_libraries(Boost::url INTERFACE Boost::headers ${boost_prefix}/lib/libboost_url.a)
endif()
