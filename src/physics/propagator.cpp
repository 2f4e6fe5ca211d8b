#include <kirac/physics/propagator.hpp>

#include <kirac/field/slices.hpp>
#include <kirac/physics/correlators.hpp>
#include <kirac/physics/walls.hpp>
#include <kirac/solver/dirac_solver.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace kirac {
namespace {

/// The largest equal batches that fit the free memory.
int batch_size(const Dirac<Double>& dirac, int columns) {
  if (dirac.fifth_dimension()) {
    return 1;
  }
  constexpr int widest = 24;
  // A quarter more covers the batch's source and solution, and the low-precision matrix counts as one more column.
  const double fitting =
      static_cast<double>(free_memory(dirac.lattice().communicator())) / (1.35 * DiracSolver::bytes_per_column(dirac)) -
      1;
  const int most = static_cast<int>(std::clamp<double>(fitting, 1, widest));
  const int batches = (columns + most - 1) / most;
  return (columns + batches - 1) / batches;
}

/// Adds the report of a batch, of which the first `count` columns are real.
void append(SolveReport& all, const SolveReport& batch, int count) {
  all.residuals.insert(all.residuals.end(), batch.residuals.begin(), batch.residuals.begin() + count);
  all.iterations.insert(all.iterations.end(), batch.iterations.begin(), batch.iterations.begin() + count);
  all.converged = batch.converged;
  all.method = batch.method;
  all.inner = batch.inner;
}

} // namespace

Propagator propagator(const Dirac<Double>& dirac, const SpinorField<Double>& source, const SolveOptions& options) {
  const Kokkos::Profiling::ScopedRegion region("kirac::propagator");
  const int columns = source.shape().columns;
  dirac.lattice().communicator().together([&] {
    require_shape("the source", source.shape(), {.lattice = dirac.lattice(), .columns = columns});
    require(!options.use_guess, "a propagator has no initial guess; use a DiracSolver");
  });
  if (dirac.is_open()) {
    const std::vector<double> slices = time_slice_norm2(source);
    require(!(slices.front() > 0) && !(slices.back() > 0),
            "with open boundaries a source must vanish at t = 0 and t = ", slices.size() - 1);
  }
  const bool domain_wall = dirac.fifth_dimension().has_value();
  Propagator result{SpinorField<Double>(source.shape(), "kirac::quark"), std::nullopt, {}};
  if (domain_wall) {
    result.midpoint.emplace(source.shape(), "kirac::midpoint");
  }

  const int batch = batch_size(dirac, columns);
  const bool in_place = !domain_wall && batch == columns;
  const SpinorField<Double> b = in_place ? source : SpinorField<Double>(dirac.shape(batch), "kirac::batch_source");
  const SpinorField<Double> x = in_place ? result.quark : SpinorField<Double>(b.shape(), "kirac::batch_solution");
  int first = 0;
  SolveOptions batch_options = options;
  if (options.progress) {
    batch_options.progress = [&](const Progress& p) { options.progress({first, p.columns, p.iterations, p.residual}); };
  }
  DiracSolver solver(dirac, batch_options, batch);

  Kokkos::fence("kirac::propagator: start");
  const Kokkos::Timer timer;
  for (; first < columns; first += batch) {
    const int count = std::min(batch, columns - first);
    if (domain_wall) {
      import_source(dirac, b, source, first, x);
    } else if (!in_place) {
      b.set_zero();
      copy_vectors(source, first, b, 0, count);
    }
    try {
      append(result.report, solver.solve(x, b), count);
    } catch (const SolveError& error) {
      append(result.report, error.report(), count);
      result.report.seconds = timer.seconds();
      throw SolveError(error.what(), result.report);
    }
    if (result.midpoint) {
      export_solution(result.quark, first, x);
      export_midpoint(*result.midpoint, first, x);
    } else if (!in_place) {
      copy_vectors(x, 0, result.quark, first, count);
    }
  }
  Kokkos::fence("kirac::propagator: end");
  result.report.seconds = timer.seconds();
  return result;
}

} // namespace kirac
