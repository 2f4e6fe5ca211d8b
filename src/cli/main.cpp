#include <kirac/core/communicator.hpp>
#include <kirac/core/runtime.hpp>

#include "arguments.hpp"

#include <iostream>

int main(int argc, char** argv) {
  using namespace kirac::cli;
  // MPI outlasts the messages: a launcher ends all ranks as soon as one exits with an error.
  const kirac::MpiScope mpi;
  try {
    const kirac::Communicator ranks;
    if (ranks.rank() != 0) {
      std::cout.rdbuf(nullptr);
      std::cerr.rdbuf(nullptr);
    }
    const Command command = parse(argc, argv);
    int status = 0;
    if (const auto* exit = std::get_if<Exit>(&command)) {
      status = exit->status;
    } else {
      std::optional<kirac::Runtime> kokkos;
      ranks.together([&] { kokkos.emplace(); });
      status = std::visit([](const auto& arguments) { return run(arguments); }, command);
    }
    ranks.together(
        [&] { kirac::require(ranks.rank() != 0 || std::cout.flush().good(), "cannot write to standard output"); });
    return status;
  } catch (const std::exception& error) {
    std::cout.flush();
    std::cerr << "kirac: " << error.what() << '\n';
    return bad_input;
  }
}
