# Builds within Kirac, or by itself against an installed Kirac.
cmake_minimum_required(VERSION 3.22)
project(KiracExamples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Kirac REQUIRED)
endif()

add_executable(kirac_example_propagator propagator.cpp)
target_link_libraries(kirac_example_propagator PRIVATE Kirac::kirac)
