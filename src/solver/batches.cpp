#include "solver/batches.hpp"

#include <Kokkos_Core.hpp>

namespace kirac {

SolveReport in_batches(int columns, int batch, const std::function<SolveReport(int first, int count)>& solve) {
  Kokkos::fence("kirac::solve: start");
  const Kokkos::Timer timer;
  SolveReport all;
  for (int first = 0; first < columns; first += batch) {
    const int count = std::min(batch, columns - first);
    const auto append = [&](const SolveReport& part) {
      Kokkos::fence("kirac::solve: end");
      all = {part.converged, all.residuals, all.iterations, timer.seconds(), part.method, part.inner};
      all.residuals.insert(all.residuals.end(), part.residuals.begin(), part.residuals.begin() + count);
      all.iterations.insert(all.iterations.end(), part.iterations.begin(), part.iterations.begin() + count);
    };
    try {
      append(solve(first, count));
    } catch (const SolveError& error) {
      append(error.report());
      throw SolveError(error.what(), all);
    }
  }
  return all;
}

} // namespace kirac
