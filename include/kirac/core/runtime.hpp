#pragma once

namespace kirac {

/// Starts MPI if a launcher such as `mpirun` or `srun` started this process and MPI is not yet running. It finalises
/// only an MPI that it started.
class MpiScope {
public:
  MpiScope();
  MpiScope(const MpiScope&) = delete;
  MpiScope(MpiScope&&) = delete;
  MpiScope& operator=(const MpiScope&) = delete;
  MpiScope& operator=(MpiScope&&) = delete;
  ~MpiScope(); // NOLINT(performance-trivially-destructible): it is trivial only without MPI

private:
  [[maybe_unused]] bool started_ = false;
};

/// Starts MPI as `MpiScope` does, and then Kokkos unless that is running. Kokkos gives each rank of a node its own GPU.
/// Only what this started is finalised. Make it first in `main`, or start both yourself.
class Runtime {
public:
  Runtime();
  Runtime(const Runtime&) = delete;
  Runtime(Runtime&&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  Runtime& operator=(Runtime&&) = delete;
  ~Runtime();

private:
  MpiScope mpi_;
  bool started_kokkos_;
};

} // namespace kirac
