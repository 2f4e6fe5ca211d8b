add_executable(kirac_cli arguments.cpp action.cpp apply.cpp convert.cpp files.cpp generate.cpp info.cpp main.cpp
                         progress_bar.cpp results.cpp solve.cpp)
add_executable(Kirac::cli ALIAS kirac_cli)
set_target_properties(kirac_cli PROPERTIES OUTPUT_NAME kirac EXPORT_NAME cli)
kirac_set_options(kirac_cli)
kirac_precompile(kirac_cli <kirac/kirac.hpp>)
target_link_libraries(kirac_cli PRIVATE Kirac::kirac CLI11::CLI11)
kirac_install(kirac_cli EXPORT KiracTargets)
