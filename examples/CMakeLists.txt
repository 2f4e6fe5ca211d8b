# Builds within Kirac, or by itself against an installed Kirac.
cmake_minimum_required(VERSION 4.4)
project(KiracExamples LANGUAGES C CXX)

set(CMAKE_CXX_EXTENSIONS OFF) # as a Kokkos for CUDA demands
if(PROJECT_IS_TOP_LEVEL)
  find_package(Kirac REQUIRED)
endif()
enable_testing()

add_executable(kirac_example_milc_host milc_host.c)
target_link_libraries(kirac_example_milc_host PRIVATE Kirac::c m)
add_test(NAME Example.milc_host COMMAND kirac_example_milc_host)

# The other examples read a gauge file, which the kirac command makes for their tests.
if(TARGET Kirac::cli)
  add_test(NAME Example.generate COMMAND Kirac::cli generate --lattice 4x4x4x8 --beta 5.9 --sweeps 20 --output field.nersc)
  set_tests_properties(Example.generate PROPERTIES FIXTURES_SETUP field)
endif()
foreach(name IN ITEMS propagator own_kernel own_operator)
  add_executable(kirac_example_${name} ${name}.cpp)
  target_link_libraries(kirac_example_${name} PRIVATE Kirac::kirac)
  if(TARGET Kirac::cli)
    add_test(NAME Example.${name} COMMAND kirac_example_${name} field.nersc)
    set_tests_properties(Example.${name} PROPERTIES FIXTURES_REQUIRED field)
  endif()
endforeach()
