# A C99 project that does not enable C++ and uses an installed Kirac.
cmake_minimum_required(VERSION 4.4)
project(COnly LANGUAGES C)

find_package(Kirac 0.1 REQUIRED)
add_executable(host ../../examples/milc_host.c)
target_link_libraries(host PRIVATE Kirac::c m)
set_target_properties(host PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF COMPILE_OPTIONS -pedantic-errors)

enable_testing()
add_test(NAME COnly.milc_host COMMAND host)
