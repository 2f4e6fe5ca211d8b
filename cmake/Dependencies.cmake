# Finds the dependencies, and sets KIRAC_LANES, KIRAC_USE_SIMD and KIRAC_USE_MPI.

include(${CMAKE_CURRENT_LIST_DIR}/Require.cmake)
list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})

set(bootstrap "run Kirac's scripts/bootstrap, and use a preset or the prefix .deps/usr")
kirac_require(Kokkos TARGET Kokkos::kokkos VERSION 4.7 DEBIAN "${bootstrap}" SPACK "kokkos@4.7: +openmp cxxstd=20")
# In a CUDA build, nvcc limits the host compiler: CUDA 13.0 refuses GCC 16.
if(NOT Kokkos_ENABLE_CUDA AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Kirac needs GCC 16 or later for a CPU, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}.\n"
                      "  With Spack: spack install gcc@16:\n"
                      "  If it is installed: name its g++ in CXX, and configure in a new folder\n")
endif()
kirac_require(KokkosKernels TARGET Kokkos::kokkoskernels VERSION 4.5 DEBIAN "${bootstrap}" SPACK "kokkos-kernels@4.7:")
kirac_require(Random123 TARGET Random123::Random123 DEBIAN "apt install librandom123-dev" SPACK random123)
kirac_require(Deflate TARGET Deflate::Deflate DEBIAN "apt install libdeflate-dev" SPACK libdeflate)

if(NOT DEFINED KIRAC_USE_MPI)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
option(KIRAC_USE_MPI "Split lattices among MPI ranks" ${MPI_CXX_FOUND})
if(KIRAC_USE_MPI)
  kirac_require(MPI COMPONENTS CXX TARGET MPI::MPI_CXX VERSION 3.0 DEBIAN "apt install libopenmpi-dev" SPACK openmpi
                WITHOUT -DKIRAC_USE_MPI=OFF)
endif()

set(KIRAC_SIMD_LANES "" CACHE STRING "Sites per SIMD pack on a CPU: 1, 4, 8 or 16. Empty follows the compiler's target.")
if(Kokkos_ENABLE_CUDA)
  set(KIRAC_LANES 1)
elseif(KIRAC_SIMD_LANES)
  if(NOT KIRAC_SIMD_LANES MATCHES "^(1|4|8|16)$")
    message(FATAL_ERROR "KIRAC_SIMD_LANES must be 1, 4, 8 or 16, but is ${KIRAC_SIMD_LANES}")
  endif()
  set(KIRAC_LANES ${KIRAC_SIMD_LANES})
else()
  include(CheckCXXSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES Kokkos::kokkos) # which may bring a -march of its own
  set(KIRAC_LANES 1)
  foreach(target IN ITEMS __SSE2__:4 __aarch64__:4 __AVX2__:8 __AVX512F__:16)
    string(REPLACE ":" ";" target ${target})
    list(GET target 0 macro)
    unset(KIRAC_HAS${macro} CACHE)
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_symbol_exists(${macro} cstddef KIRAC_HAS${macro})
    if(KIRAC_HAS${macro})
      list(GET target 1 KIRAC_LANES)
    endif()
  endforeach()
endif()

set(KIRAC_USE_SIMD 0)
if(KIRAC_LANES GREATER 1)
  set(KIRAC_USE_SIMD 1)
  set(XSIMD_ENABLE_XTL_COMPLEX OFF)
  kirac_require(xsimd TARGET xsimd VERSION 13 DEBIAN "${bootstrap}" SPACK "xsimd@13:"
                WITHOUT "-DKIRAC_SIMD_LANES=1, which is slower")
endif()

if(KIRAC_BUILD_CLI OR KIRAC_BUILD_BENCHMARKS)
  kirac_require(CLI11 TARGET CLI11::CLI11 VERSION 2.1 DEBIAN "apt install libcli11-dev" SPACK "cli11@2.1:"
                WITHOUT "-DKIRAC_BUILD_CLI=OFF -DKIRAC_BUILD_BENCHMARKS=OFF")
endif()
if(KIRAC_BUILD_BENCHMARKS)
  kirac_require(benchmark TARGET benchmark::benchmark VERSION 1.7 DEBIAN "apt install libbenchmark-dev"
                SPACK "benchmark@1.7:" WITHOUT -DKIRAC_BUILD_BENCHMARKS=OFF)
endif()
if(KIRAC_BUILD_TESTS)
  kirac_require(GTest TARGET GTest::gmock VERSION 1.12 DEBIAN "apt install libgmock-dev"
                SPACK "googletest@1.12: +gmock" WITHOUT -DKIRAC_BUILD_TESTS=OFF)
  kirac_require(nlohmann_json TARGET nlohmann_json::nlohmann_json VERSION 3.11 DEBIAN "apt install nlohmann-json3-dev"
                SPACK "nlohmann-json@3.11:" WITHOUT -DKIRAC_BUILD_TESTS=OFF)
endif()
message(STATUS "Kirac: Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}), ${KIRAC_LANES} lane(s), MPI ${KIRAC_USE_MPI}")
