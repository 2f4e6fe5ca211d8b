configure_file(${PROJECT_SOURCE_DIR}/include/kirac/core/config.hpp.in
               ${PROJECT_BINARY_DIR}/include/kirac/core/config.hpp @ONLY)

# These take longest to compile and to run. They come first, and the preset `sanitize` has options for them.
set(long_kernels solver/cg.cpp dirac/stencil.cpp solver/bicgstab.cpp dirac/twisted_stencil.cpp dirac/hop_halo.cpp
                 physics/heatbath.cpp)
set_property(SOURCE ${long_kernels} PROPERTY COMPILE_OPTIONS ${KIRAC_LONG_KERNEL_OPTIONS})

add_library(
  kirac
  ${long_kernels}
  blas/reductions.cpp
  blas/updates.cpp
  c_api/action.cpp
  c_api/arrays.cpp
  c_api/links.cpp
  c_api/operator.cpp
  c_api/runtime.cpp
  core/communicator.cpp
  core/free_memory.cpp
  core/memory.cpp
  core/replay.cpp
  core/runtime.cpp
  core/side_stream.cpp
  dirac/actions.cpp
  dirac/clover_inverse.cpp
  dirac/clover_term.cpp
  dirac/dirac.cpp
  dirac/fifth_term.cpp
  dirac/open_boundary.cpp
  dirac/schur.cpp
  dirac/trace_log.cpp
  field/array_map.cpp
  field/block.cpp
  field/clover_field.cpp
  field/gauge_field.cpp
  field/host_layout.cpp
  field/link_field.cpp
  field/noise.cpp
  field/shape.cpp
  field/slices.cpp
  field/surround.cpp
  field/time_slices.cpp
  io/checksums.cpp
  io/files.cpp
  io/gauge_file.cpp
  io/ildg.cpp
  io/lime.cpp
  io/link_records.cpp
  io/milc.cpp
  io/nersc.cpp
  io/npy.cpp
  io/openqcd.cpp
  io/propagator_file.cpp
  io/scidac.cpp
  io/site_records.cpp
  io/spinor_records.cpp
  io/text.cpp
  lattice/halo.cpp
  lattice/lattice.cpp
  lattice/mailbox.cpp
  lattice/rank_grid.cpp
  lattice/site_order.cpp
  physics/correlators.cpp
  physics/link_smearing.cpp
  physics/mesons.cpp
  physics/plaquette.cpp
  physics/propagator.cpp
  physics/quark_smearing.cpp
  physics/sources.cpp
  physics/walls.cpp
  solver/batch_solver.cpp
  solver/batches.cpp
  solver/course.cpp
  solver/dirac_solver.cpp
  solver/krylov.cpp
  solver/multishift.cpp
  solver/reliable_updates.cpp
  solver/strategy.cpp
  solver/tails.cpp)
add_library(Kirac::kirac ALIAS kirac)
set_target_properties(kirac PROPERTIES VERSION ${PROJECT_VERSION}
                                       SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
kirac_set_options(kirac)
kirac_precompile(kirac <Kokkos_Core.hpp> <complex> <filesystem>)
target_compile_features(kirac PUBLIC cxx_std_20)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
target_sources(kirac PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
                            FILES ${headers} ${PROJECT_BINARY_DIR}/include/kirac/core/config.hpp)
target_include_directories(kirac PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(
  kirac
  PUBLIC Kokkos::kokkos
  PRIVATE Kokkos::kokkoskernels $<BUILD_LOCAL_INTERFACE:Random123::Random123>
          $<BUILD_LOCAL_INTERFACE:Deflate::Deflate>)
if(KIRAC_USE_MPI)
  target_sources(kirac PRIVATE mpi/file.cpp mpi/network.cpp mpi/scope.cpp)
  target_link_libraries(kirac PUBLIC MPI::MPI_CXX)
else()
  target_sources(kirac PRIVATE core/without_mpi.cpp)
endif()
if(KIRAC_USE_SIMD)
  target_link_libraries(kirac PRIVATE $<BUILD_LOCAL_INTERFACE:xsimd>)
endif()
kirac_install(kirac EXPORT KiracTargets FILE_SET HEADERS)

# The same library for programs that include only kirac.h. It changes nothing in how they are compiled.
add_library(kirac_c INTERFACE)
add_library(Kirac::c ALIAS kirac_c)
set_target_properties(kirac_c PROPERTIES EXPORT_NAME c)
target_sources(kirac_c INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
                                 FILES ${PROJECT_SOURCE_DIR}/include/kirac.h)
target_link_libraries(kirac_c INTERFACE $<LINK_ONLY:kirac>)
kirac_install(kirac_c EXPORT KiracTargets FILE_SET HEADERS)

if(KIRAC_BUILD_CLI)
  add_subdirectory(cli)
endif()
