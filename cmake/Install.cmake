include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Kirac)
install(TARGETS kirac EXPORT KiracTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(EXPORT KiracTargets NAMESPACE Kirac:: DESTINATION ${package_dir})
write_basic_package_version_file(KiracConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/KiracConfig.cmake.in KiracConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/KiracConfig.cmake ${PROJECT_BINARY_DIR}/KiracConfigVersion.cmake
        DESTINATION ${package_dir})
if(KIRAC_BUILD_CLI)
  install(TARGETS kirac_cli)
endif()
