#pragma once

#include <kirac/dirac/schur.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

/// The Schur form in which a method solves a matrix fastest.
SchurForm best_schur_form(const Dirac<Double>& dirac, Method method);

/// Solves the Dirac equation `M x = b` with even-odd preconditioning and mixed precision. It keeps its work fields and
/// its low-precision matrix from one solve to the next, and serves one solve at a time.
class DiracSolver {
public:
  /// For batches of `columns` right-hand sides, which only 4-d actions allow. Throws if an option is out of range.
  DiracSolver(const Dirac<Double>& dirac, const SolveOptions& options = {}, int columns = 1,
              std::optional<SchurForm> form = std::nullopt, Parity parity = Parity::odd);

  DiracSolver(const DiracSolver&) = delete;
  DiracSolver(DiracSolver&&) noexcept;
  DiracSolver& operator=(const DiracSolver&) = delete;
  DiracSolver& operator=(DiracSolver&&) noexcept;
  ~DiracSolver();

  /// x and b are whole fields. Throws a `SolveError` unless the residual of the full system, recomputed in double,
  /// passes in every column. x then holds the best solution found.
  SolveReport solve(const SpinorField<Double>& x, const SpinorField<Double>& b);

  /// An upper bound on the memory that a solver takes for each column.
  static double bytes_per_column(const Dirac<Double>& dirac);

private:
  class Work;
  std::unique_ptr<Work> work_;
};

/// One solve with a `DiracSolver` of its own.
inline SolveReport solve(const Dirac<Double>& dirac, const SpinorField<Double>& x, const SpinorField<Double>& b,
                         const SolveOptions& options = {}) {
  return DiracSolver(dirac, options, b.shape().columns).solve(x, b);
}

} // namespace kirac
