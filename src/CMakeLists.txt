configure_file(${PROJECT_SOURCE_DIR}/include/kirac/core/config.hpp.in
               ${PROJECT_BINARY_DIR}/include/kirac/core/config.hpp @ONLY)

# The files that take longest come first.
add_library(
  kirac
  solver/cg.cpp
  dirac/stencil.cpp
  solver/bicgstab.cpp
  dirac/twisted_stencil.cpp
  blas/reductions.cpp
  blas/updates.cpp
  core/communicator.cpp
  core/memory.cpp
  core/replay.cpp
  core/runtime.cpp
  core/side_stream.cpp
  dirac/actions.cpp
  dirac/clover_inverse.cpp
  dirac/clover_term.cpp
  dirac/dirac.cpp
  dirac/fifth_term.cpp
  dirac/hop_halo.cpp
  dirac/open_boundary.cpp
  dirac/schur.cpp
  dirac/trace_log.cpp
  field/block.cpp
  field/clover_field.cpp
  field/gauge_field.cpp
  field/host_layout.cpp
  field/link_field.cpp
  field/noise.cpp
  field/shape.cpp
  field/slices.cpp
  field/surround.cpp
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
  physics/heatbath.cpp
  physics/link_smearing.cpp
  physics/mesons.cpp
  physics/plaquette.cpp
  physics/propagator.cpp
  physics/quark_smearing.cpp
  physics/sources.cpp
  physics/walls.cpp
  solver/course.cpp
  solver/dirac_solver.cpp
  solver/krylov.cpp
  solver/multishift.cpp
  solver/reliable_updates.cpp)
add_library(Kirac::kirac ALIAS kirac)
kirac_set_options(kirac)
target_compile_features(kirac PUBLIC cxx_std_20)
target_include_directories(
  kirac
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(kirac SYSTEM PRIVATE ${Random123_INCLUDE_DIR} ${Deflate_INCLUDE_DIR})
target_link_libraries(kirac PUBLIC Kokkos::kokkos PRIVATE Kokkos::kokkoskernels ${Deflate_LIBRARY})
if(KIRAC_USE_MPI)
  target_sources(kirac PRIVATE mpi/file.cpp mpi/network.cpp mpi/scope.cpp)
  target_link_libraries(kirac PUBLIC MPI::MPI_CXX)
else()
  target_sources(kirac PRIVATE core/without_mpi.cpp)
endif()
if(KIRAC_USE_SIMD)
  target_link_libraries(kirac PRIVATE $<BUILD_INTERFACE:xsimd>)
endif()

if(KIRAC_BUILD_CLI)
  add_subdirectory(cli)
endif()
