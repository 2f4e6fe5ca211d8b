#include <kirac/physics/propagator.hpp>

#include <kirac/physics/correlators.hpp>
#include <kirac/physics/walls.hpp>
#include <kirac/solver/dirac_solver.hpp>

#include "solver/batches.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace kirac {
namespace {

Propagator from_walls(const Dirac<Double>& dirac, const SpinorField<Double>& source, const SolveOptions& options) {
  const SpinorField<Double> quark(source.shape(), "kirac::quark");
  const SpinorField<Double> midpoint(source.shape(), "kirac::midpoint");
  const SpinorField<Double> b(dirac.shape(), "kirac::wall_source");
  const SpinorField<Double> x(dirac.shape(), "kirac::wall_solution");
  int current = 0;
  SolveOptions numbered = options;
  if (options.progress) {
    numbered.progress = [&](const Progress& p) { options.progress({current, p.columns, p.iterations, p.residual}); };
  }
  DiracSolver solver(dirac, numbered);
  return {quark, midpoint, in_batches(source.shape().columns, 1, [&](int column, int /*count*/) {
            current = column;
            import_source(dirac, b, source, column, x);
            SolveReport report = solver.solve(x, b);
            export_solution(quark, column, x);
            export_midpoint(midpoint, column, x);
            return report;
          })};
}

} // namespace

Propagator propagator(const Dirac<Double>& dirac, const SpinorField<Double>& source, const SolveOptions& options) {
  const Kokkos::Profiling::ScopedRegion region("kirac::propagator");
  const Communicator& ranks = dirac.lattice().communicator();
  const int columns = source.shape().columns;
  ranks.together([&] {
    require_shape("the source", source.shape(), {.lattice = dirac.lattice(), .columns = columns});
    require(!options.use_guess, "a propagator has no initial guess; use a DiracSolver");
  });
  if (dirac.is_open()) {
    const std::vector<double> slices = time_slice_norm2(source);
    require(!(slices.front() > 0) && !(slices.back() > 0),
            "with open boundaries a source must vanish at t = 0 and t = ", slices.size() - 1);
  }
  const bool domain_wall = dirac.fifth_dimension().has_value();
  const double quark_bytes = SpinorField<Double>::bytes_for(source.shape());
  detail::require_memory(
      ranks, join("a propagator on (", dirac.shape(), ')'),
      DiracSolver::least_bytes(dirac, options, domain_wall ? 1 : columns) +
          (domain_wall ? 2 * (quark_bytes + SpinorField<Double>::bytes_for(dirac.shape())) : quark_bytes));
  if (domain_wall) {
    return from_walls(dirac, source, options);
  }
  const SpinorField<Double> quark(source.shape(), "kirac::quark");
  return {quark, std::nullopt, solve(dirac, quark, source, options)};
}

} // namespace kirac
