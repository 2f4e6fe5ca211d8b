# A project that does not enable C++ and uses an installed Kirac.
cmake_minimum_required(VERSION 3.22)
project(COnly LANGUAGES C)

find_package(Kirac 0.1 REQUIRED)
add_executable(host ../../examples/milc_host.c)
target_link_libraries(host PRIVATE Kirac::c m)

enable_testing()
add_test(NAME COnly.milc_host COMMAND host)
