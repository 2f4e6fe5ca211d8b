#include <kirac/core/runtime.hpp>

#include "mpi/calls.hpp"

#include <algorithm>
#include <cstdlib>

namespace kirac {
namespace {

/// Without a launcher, `MPI_Init` takes 0.4 s to start one, and ends the process where it cannot.
bool was_launched() {
  return std::ranges::any_of(
      std::array{"PMIX_RANK", "PMI_RANK", "PMI_ID", "OMPI_COMM_WORLD_RANK", "MPIRUN_RANK", "PALS_RANKID",
                 "ALPS_APP_PE"},
      [](const char* name) { return std::getenv(name) != nullptr; }); // NOLINT(concurrency-mt-unsafe)
}

} // namespace

MpiScope::MpiScope() : started_(!mpi::ask(MPI_Initialized) && was_launched()) {
  if (started_) {
    int provided = 0;
    mpi::check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  }
}

MpiScope::~MpiScope() {
  if (started_ && mpi::is_running()) {
    MPI_Finalize();
  }
}

} // namespace kirac
