# A project that builds Kirac as a part of itself: from the git repository KIRAC_URL if that is set, and otherwise from
# this checkout. Its targets `in_cxx` and `in_c` compile, as C++23 and C23, without the library being built.
cmake_minimum_required(VERSION 4.4)
project(Parent LANGUAGES C CXX)

function(list_settings result)
  foreach(name IN ITEMS BUILD_SHARED_LIBS CMAKE_BUILD_TYPE CMAKE_CXX_EXTENSIONS CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD
                        CMAKE_CXX_SCAN_FOR_MODULES CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_RPATH CMAKE_MODULE_PATH
                        CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    list(APPEND settings "${name}=${${name}}")
  endforeach()
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()

list_settings(before)
if(KIRAC_URL)
  include(FetchContent)
  FetchContent_Declare(kirac GIT_REPOSITORY ${KIRAC_URL} GIT_TAG ${KIRAC_COMMIT})
  FetchContent_MakeAvailable(kirac)
else()
  add_subdirectory(../.. kirac)
endif()
list_settings(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "Kirac changed its parent's settings from\n  ${before}\nto\n  ${after}")
endif()

add_library(in_cxx OBJECT ../../examples/propagator.cpp)
target_link_libraries(in_cxx PRIVATE Kirac::kirac)
add_library(in_c OBJECT ../../examples/milc_host.c)
target_link_libraries(in_c PRIVATE Kirac::c)
set_target_properties(in_cxx in_c PROPERTIES CXX_STANDARD 23 C_STANDARD 23 OPTIMIZE_DEPENDENCIES ON)
