find_package(CLI11 REQUIRED)

add_executable(kirac_cli arguments.cpp action.cpp apply.cpp convert.cpp files.cpp generate.cpp info.cpp main.cpp
                         progress_bar.cpp results.cpp solve.cpp)
set_target_properties(kirac_cli PROPERTIES OUTPUT_NAME kirac)
kirac_set_options(kirac_cli)
target_link_libraries(kirac_cli PRIVATE Kirac::kirac CLI11::CLI11)
