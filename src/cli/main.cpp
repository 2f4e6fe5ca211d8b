#include "arguments.hpp"

#include <Kokkos_Core.hpp>

#include <iostream>

int main(int argc, char** argv) {
  using namespace kirac::cli;
  try {
    const Command command = parse(argc, argv);
    if (const auto* exit = std::get_if<Exit>(&command)) {
      return exit->status;
    }
    // Kokkos would print its advice on thread binding among the results.
    const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
    const int status = std::visit([](const auto& arguments) { return run(arguments); }, command);
    kirac::require(std::cout.flush().good(), "cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "kirac: " << error.what() << '\n';
    return bad_input;
  }
}
