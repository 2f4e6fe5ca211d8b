find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(
  kirac_tests
  blas/blas_test.cpp
  dirac/actions_test.cpp
  dirac/local_terms_test.cpp
  dirac/hop_test.cpp
  field/links_test.cpp
  field/spinor_test.cpp
  io/files_test.cpp
  lattice/lattice_test.cpp
  physics/physics_test.cpp
  reference_data/reference_data_test.cpp
  solver/solver_test.cpp
  support/fixtures.cpp
  support/main.cpp
  support/reference.cpp)
kirac_set_options(kirac_tests)
target_include_directories(kirac_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kirac_tests PRIVATE Kirac::kirac GTest::gmock nlohmann_json::nlohmann_json)
if(KIRAC_BUILD_CLI)
  target_sources(kirac_tests PRIVATE cli/command_test.cpp)
  add_dependencies(kirac_tests kirac_cli)
endif()

include(GoogleTest)
gtest_discover_tests(kirac_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
