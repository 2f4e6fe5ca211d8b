#pragma once

#include "solver/attempt.hpp"
#include "solver/tails.hpp"

namespace kirac {

/// Solves for the columns of one batch, with one strategy after another until the recomputed residual passes.
///
/// A Schur system `N y = f` is solved as a full one whose source vanishes on the other parity, so that the iteration
/// runs on the fastest form whichever N is.
class BatchSolver {
public:
  BatchSolver(const Dirac<Double>& dirac, SolveOptions options, int columns, std::optional<SchurForm> form,
              Parity parity);

  /// x and b are whole, or of the solver's parity if `system` is the form of a Schur system.
  SolveReport solve(const SpinorField<Double>& x, const SpinorField<Double>& b, std::optional<SchurForm> system,
                    int first_column);

private:
  struct Task {
    const SpinorField<Double>& x;
    const SpinorField<Double>& b;
    Course course;
    bool started; ///< until then x counts as zero, and `residual_` is not set
  };

  struct Correction {
    bool stuck;
    std::optional<Handover> handover = std::nullopt; ///< if the next attempt can continue the recurrence
  };

  void use(std::size_t step);
  bool try_next(const Course& course);
  void converge(Task& task);
  void resolve_tails(Task& task);
  std::optional<Plateau> plateau(const Course& course) const;
  Correction correct(Task& task, Course& course, const std::optional<Plateau>& plateau = std::nullopt,
                     const std::optional<Handover>& handover = std::nullopt);
  void recompute_residual(Task& task);
  void embed();

  /// That of the caller's system, between two corrections.
  const SpinorField<Double>& own_residual() const { return system_ ? reduced_source_ : residual_; }

  Dirac<Double> dirac_;
  SolveOptions options_;
  std::optional<SchurForm> form_;
  Parity parity_;
  Plan plan_;
  std::size_t step_ = 0;
  SpinorField<Double> residual_; // of the full system
  SpinorField<Double> reduced_solution_;
  SpinorField<Double> reduced_source_;
  Tails tails_;
  std::optional<Attempt> attempt_;
  std::optional<SchurForm> system_;
};

} // namespace kirac
