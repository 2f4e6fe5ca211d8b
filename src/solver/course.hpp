#pragma once

#include <kirac/field/spinor_field.hpp>
#include <kirac/solver/report.hpp>

#include <chrono>

namespace kirac {

/// The squares of smaller residuals would vanish, and a solve would seem to have converged.
inline constexpr double smallest_norm = 1e-130;

/// What the columns of a solve must reach, and how far they are.
struct Course {
  /// Throws if an option is out of range, if x and b do not fit together, or if b or a guess is not finite.
  Course(const SpinorField<Double>& x, const SpinorField<Double>& b, const SolveOptions& solve_options, int first = 0);

  const SolveOptions& options;
  int first_column; ///< among the caller's
  std::vector<double> source_norms;
  std::vector<double> norms; ///< of the residuals
  std::vector<int> iterations;
  bool unresolved = false; ///< the norms pass, but some time slices do not
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  int columns() const { return static_cast<int>(norms.size()); }

  double target(int column) const { return options.tolerance * source_norms[column]; }

  bool passes(int column) const { return norms[column] <= target(column); }

  bool all_pass() const;

  /// The norms over those of the source.
  std::vector<double> residuals() const;

  /// The iterations that the column that has had most may still take.
  int iterations_left() const;

  /// Sets the norms from a residual.
  void measure(const SpinorField<Double>& residual);

  /// The report, if all columns pass. Otherwise throws it as a `SolveError`.
  SolveReport conclude(Method method, Width inner) const;
};

/// Throws unless a solution has the shape of the source, and memory of its own.
void require_apart(const SpinorField<Double>& x, const SpinorField<Double>& b);

/// Collective. Throws if an option is out of range, or differs between ranks.
void check(const Communicator& ranks, const SolveOptions& options);

/// Collective. Calls the options' `progress` on the ranks that have one.
void report_progress(const Communicator& ranks, const SolveOptions& options, const Progress& progress);

} // namespace kirac
