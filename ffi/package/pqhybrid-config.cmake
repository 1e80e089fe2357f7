# Defines pqhybrid::pqhybrid, the shared library, and pqhybrid::static.

if(TARGET pqhybrid::pqhybrid)
  return()
endif()

get_filename_component(_pqhybrid_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(pqhybrid::pqhybrid SHARED IMPORTED)
set_target_properties(pqhybrid::pqhybrid PROPERTIES
  IMPORTED_LOCATION "${_pqhybrid_prefix}/lib/libpqhybrid.so.1"
  IMPORTED_SONAME "libpqhybrid.so.1"
  INTERFACE_INCLUDE_DIRECTORIES "${_pqhybrid_prefix}/include")

add_library(pqhybrid::static STATIC IMPORTED)
set_target_properties(pqhybrid::static PROPERTIES
  IMPORTED_LOCATION "${_pqhybrid_prefix}/lib/libpqhybrid.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_pqhybrid_prefix}/include"
  INTERFACE_LINK_LIBRARIES "pthread;dl;m")

unset(_pqhybrid_prefix)
