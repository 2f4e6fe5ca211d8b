include(CMakeFindDependencyMacro)
find_dependency(Kokkos)
find_dependency(KokkosKernels)
include(${CMAKE_CURRENT_LIST_DIR}/KiracTargets.cmake)
