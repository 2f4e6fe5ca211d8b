# kirac_install(target [install options]): installs a target that finds libkirac from its own place, and other libraries
# where they were when it was linked.
function(kirac_install target)
  if(NOT KIRAC_INSTALL)
    return()
  endif()
  install(TARGETS ${target} ${ARGN})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${libraries})
  endif()
  # The link path leaves out nvcc's own folders, and those in the source tree, where scripts/bootstrap puts Kokkos.
  if(Kokkos_ENABLE_CUDA)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endif()
  cmake_path(IS_PREFIX CMAKE_SOURCE_DIR ${Kokkos_DIR} in_source_tree)
  if(in_source_tree)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $<TARGET_FILE_DIR:Kokkos::kokkoscore>)
  endif()
endfunction()

if(NOT KIRAC_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Kirac)
cmake_path(GET Deflate_LIBRARY PARENT_PATH deflate_dir)
configure_file(${CMAKE_CURRENT_LIST_DIR}/KiracConfig.cmake.in KiracConfig.cmake @ONLY)
write_basic_package_version_file(KiracConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT KiracTargets NAMESPACE Kirac:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/KiracConfig.cmake ${PROJECT_BINARY_DIR}/KiracConfigVersion.cmake
        DESTINATION ${package_dir})
