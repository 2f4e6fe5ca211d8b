#pragma once

#include <kirac/dirac/schur.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

class BatchSolver;

/// The Schur form in which a matrix is solved fastest.
SchurForm best_schur_form(const Dirac<Double>& dirac);

/// Solves the Dirac equation `M x = b` with even-odd preconditioning and mixed precision. It keeps its work fields and
/// its low-precision matrix from one solve to the next, and serves one solve at a time.
class DiracSolver {
public:
  /// For `columns` right-hand sides, which only 4-d actions allow. They are solved in batches of as many as the free
  /// memory holds, and at most 24. The iteration runs on `form`, or else the fastest. Throws if an option is out of
  /// range, or if the memory does not hold one column.
  DiracSolver(const Dirac<Double>& dirac, const SolveOptions& options = {}, int columns = 1,
              std::optional<SchurForm> form = std::nullopt, Parity parity = Parity::odd);

  DiracSolver(const DiracSolver&) = delete;
  DiracSolver(DiracSolver&&) noexcept;
  DiracSolver& operator=(const DiracSolver&) = delete;
  DiracSolver& operator=(DiracSolver&&) noexcept;
  ~DiracSolver();

  /// x and b are whole fields. With a `system` they are of the solver's parity, and the equation is that Schur form's
  /// `N x = b`. Throws a `SolveError` at the first batch in which the equation's residual, recomputed in double, does
  /// not pass. x then holds the best solution found, and the report covers the columns up to there.
  SolveReport solve(const SpinorField<Double>& x, const SpinorField<Double>& b,
                    std::optional<SchurForm> system = std::nullopt);

  /// The columns that it solves at a time.
  int batch() const { return batch_; }

  /// The memory that a solver needs on each rank if it takes one column at a time.
  static double least_bytes(const Dirac<Double>& dirac, const SolveOptions& options, int columns);

private:
  Shape shape_;
  Parity parity_;
  bool use_guess_;
  int batch_ = 1;
  std::optional<SpinorField<Double>> x_; // one batch, if there are several
  std::optional<SpinorField<Double>> b_;
  std::unique_ptr<BatchSolver> solver_;
};

/// One solve with a `DiracSolver` of its own.
inline SolveReport solve(const Dirac<Double>& dirac, const SpinorField<Double>& x, const SpinorField<Double>& b,
                         const SolveOptions& options = {}) {
  return DiracSolver(dirac, options, b.shape().columns).solve(x, b);
}

} // namespace kirac
