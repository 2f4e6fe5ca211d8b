#include "solver/course.hpp"

#include <kirac/blas/blas.hpp>
#include <kirac/field/slices.hpp>

#include <iomanip>

namespace kirac {

void check(const Communicator& ranks, const SolveOptions& options) {
  ranks.require_same("the options of a solve",
                     join("the tolerance ", std::setprecision(17), options.tolerance, ", ", options.max_iterations,
                          " iterations, ", options.method ? name(*options.method) : "any method", " in ",
                          options.inner ? name(*options.inner) : "any", " precision, and ",
                          options.use_guess ? "a guess" : "no guess", "; the slice tolerance ",
                          options.slice_tolerance.value_or(0)));
  require(options.tolerance >= 1e-15 && options.tolerance < 1,
          "the tolerance must be at least 1e-15, which is the most that double precision can reach, and below 1, "
          "but is ",
          options.tolerance);
  require(options.slice_tolerance.value_or(1) >= 1e-12 && options.slice_tolerance.value_or(1) <= 1,
          "the slice tolerance must be between 1e-12 and 1, but is ", options.slice_tolerance.value_or(1));
  require(options.max_iterations >= 1, "the iteration limit must be positive, but is ", options.max_iterations);
}

void require_apart(const SpinorField<Double>& x, const SpinorField<Double>& b) {
  require_shape("the solution", x.shape(), b.shape());
  require(!x.overlaps(b), "the solution and the source must not share memory");
}

void report_progress(const Communicator& ranks, const SolveOptions& options, const Progress& progress) {
  ranks.together([&] {
    if (options.progress) {
      options.progress(progress);
    }
  });
}

Course::Course(const SpinorField<Double>& x, const SpinorField<Double>& b, const SolveOptions& solve_options, int first)
    : options(solve_options), first_column(first), iterations(b.shape().columns) {
  check(b.lattice().communicator(), options);
  b.lattice().communicator().together([&] { require_apart(x, b); });
  measure(b);
  source_norms = norms;
  for (int c = 0; c < columns(); ++c) {
    require(std::isfinite(norms[c]), "column ", first + c,
            " of the source is not finite, or its squared norm overflows");
  }
  if (std::ranges::min(norms) < smallest_norm) {
    const SpinorField<Double> enlarged = copy_as<Double>(b);
    scale(1e300, enlarged);
    const std::vector<double> enlarged_norms = column_norm2(enlarged);
    for (int c = 0; c < columns(); ++c) {
      require(norms[c] >= smallest_norm || enlarged_norms[c] == 0, "column ", first + c,
              " of the source is not zero, but its norm is below ", smallest_norm, "; scale it up");
    }
    // No guess but zero passes against a source of zero.
    for (int c = 0; c < columns(); ++c) {
      if (norms[c] == 0) {
        copy_vectors(b, c, x, c, b.shape().ls);
      }
    }
  }
  require(!options.use_guess || std::isfinite(norm2(x)), "the initial guess is not finite");
}

bool Course::all_pass() const {
  for (int c = 0; c < columns(); ++c) {
    if (!passes(c)) {
      return false;
    }
  }
  return true;
}

std::vector<double> Course::residuals() const {
  std::vector<double> result(norms.size());
  std::ranges::transform(norms, source_norms, result.begin(),
                         [](double norm, double source_norm) { return norm == 0 ? 0 : norm / source_norm; });
  return result;
}

int Course::iterations_left() const {
  int most = 0;
  for (int c = 0; c < columns(); ++c) {
    most = std::max(most, passes(c) ? 0 : iterations[c]);
  }
  return options.max_iterations - most;
}

void Course::measure(const SpinorField<Double>& residual) {
  norms = column_norm2(residual);
  for (double& norm : norms) {
    norm = std::sqrt(norm);
  }
}

SolveReport Course::conclude(Method method, Width inner) const {
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  SolveReport report{all_pass() && !unresolved, residuals(), iterations, taken.count(), method, inner};
  if (!report.converged) {
    const bool exhausted = std::ranges::max(iterations) >= options.max_iterations;
    throw SolveError(
        join("the solve did not converge", unresolved ? " on the time slices where the solution is smallest" : "", ": ",
             exhausted ? "it reached the iteration limit" : "it stagnated", " after ", std::ranges::max(iterations),
             " iterations of ", name(method), " in ", name(inner), " precision, with a residual of ",
             report.worst_residual(), " against a tolerance of ", options.tolerance),
        report);
  }
  return report;
}

} // namespace kirac
