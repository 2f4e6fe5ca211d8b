find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

add_library(kirac_bench_harness STATIC harness.cpp options.cpp)
kirac_set_options(kirac_bench_harness)
target_link_libraries(kirac_bench_harness PUBLIC Kirac::kirac benchmark::benchmark PRIVATE CLI11::CLI11)

foreach(name IN ITEMS blas clover dslash5inv hop physics solve)
  add_executable(kirac_bench_${name} ${name}.cpp)
  kirac_set_options(kirac_bench_${name})
  target_link_libraries(kirac_bench_${name} PRIVATE kirac_bench_harness)
  install(TARGETS kirac_bench_${name})
endforeach()
target_link_libraries(kirac_bench_blas PRIVATE Kokkos::kokkoskernels)
