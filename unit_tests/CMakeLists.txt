add_executable(
  kirac_tests
  blas/blas_test.cpp
  c_api/c_api_test.cpp
  core/memory_test.cpp
  dirac/actions_test.cpp
  dirac/hop_test.cpp
  dirac/local_terms_test.cpp
  dirac/variants_test.cpp
  field/host_layout_test.cpp
  field/large_test.cpp
  field/links_test.cpp
  field/spinor_test.cpp
  io/files_test.cpp
  io/gauge_formats_test.cpp
  io/propagator_file_test.cpp
  io/properties_test.cpp
  io/samples.cpp
  lattice/lattice_test.cpp
  physics/mesons_test.cpp
  physics/physics_test.cpp
  physics/smearing_test.cpp
  ranks/files_test.cpp
  ranks/grid_test.cpp
  ranks/operators_test.cpp
  ranks/properties_test.cpp
  ranks/solves_test.cpp
  ranks/split.cpp
  reference_data/published_test.cpp
  reference_data/reference_data_test.cpp
  solver/hard_cases_test.cpp
  solver/isolated_modes_test.cpp
  solver/multishift_test.cpp
  solver/reliable_updates_test.cpp
  solver/solver_test.cpp
  support/fixtures.cpp
  support/main.cpp
  support/reference.cpp)
kirac_set_options(kirac_tests)
kirac_precompile(kirac_tests support/fixtures.hpp)
target_include_directories(kirac_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kirac_tests PRIVATE Kirac::kirac GTest::gmock nlohmann_json::nlohmann_json)
if(KIRAC_BUILD_CLI)
  target_sources(kirac_tests PRIVATE cli/command_test.cpp)
  add_dependencies(kirac_tests kirac_cli)
endif()

include(GoogleTest)
gtest_discover_tests(kirac_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER -Large*:*Memory.*)
# These measure the free memory, or take much of it.
add_test(NAME Memory COMMAND kirac_tests --gtest_filter=*Memory.*)
add_test(NAME Large COMMAND kirac_tests --gtest_filter=Large*)
set_tests_properties(Memory Large PROPERTIES RUN_SERIAL ON)

if(KIRAC_USE_MPI)
  # Open MPI needs leave to run as root, as in containers, and on fewer cores than ranks.
  set(mpi_environment OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  foreach(ranks IN ITEMS 2 3 4)
    set(launch ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
    add_test(NAME Split.On${ranks}Ranks COMMAND ${launch} $<TARGET_FILE:kirac_tests> --gtest_filter=Split* --gtest_brief=1)
    set_tests_properties(Split.On${ranks}Ranks PROPERTIES PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
  endforeach()
  add_test(NAME LargeFile.On2Ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS}
                                           $<TARGET_FILE:kirac_tests> --gtest_filter=LargeFile.*)
  set_tests_properties(LargeFile.On2Ranks PROPERTIES RUN_SERIAL ON ENVIRONMENT "${mpi_environment}")
  list(JOIN mpi_environment " " variables)
  file(CONFIGURE OUTPUT launch.hpp CONTENT
       "#define KIRAC_LAUNCH \"${variables} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} \"\n")
  set_property(SOURCE cli/command_test.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
endif()
