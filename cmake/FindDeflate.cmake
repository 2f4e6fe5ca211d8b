# Defines Deflate::Deflate. libdeflate has no CMake package of its own before version 1.15.
include(FindPackageHandleStandardArgs)

find_path(Deflate_INCLUDE_DIR libdeflate.h)
find_library(Deflate_LIBRARY deflate)
find_package_handle_standard_args(Deflate REQUIRED_VARS Deflate_LIBRARY Deflate_INCLUDE_DIR)
if(Deflate_FOUND AND NOT TARGET Deflate::Deflate)
  add_library(Deflate::Deflate UNKNOWN IMPORTED)
  set_target_properties(Deflate::Deflate PROPERTIES IMPORTED_LOCATION ${Deflate_LIBRARY})
  target_include_directories(Deflate::Deflate INTERFACE ${Deflate_INCLUDE_DIR})
endif()
