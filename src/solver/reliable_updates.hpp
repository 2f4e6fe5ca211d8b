#pragma once

#include "solver/course.hpp"
#include "solver/recurrence.hpp"

namespace kirac {

enum class Outcome : std::uint8_t { converged, stalled, exhausted };

/// Drives a low-precision recurrence to the solution of a double-precision system, by replacing its residual with the
/// true one whenever it has fallen far enough for rounding errors to matter.
class ReliableUpdates {
public:
  /// Maps a residual of the system to the one whose norm counts.
  using Judge = std::function<SpinorField<Double>(const SpinorField<Double>&)>;

  ReliableUpdates(const OperatorRef<Double>& outer, std::unique_ptr<Recurrence> recurrence, Judge judge);

  /// Improves x, which is taken to be zero unless `from_guess`. On return `course.norms` belong to x.
  Outcome solve(const SpinorField<Double>& x, const SpinorField<Double>& b, Course& course, bool from_guess);

private:
  const SpinorField<Double>& residual_of(const SpinorField<Double>& x, const SpinorField<Double>& b) const;
  void iterate(std::vector<Control>& controls, const Course& course);

  OperatorRef<Double> outer_;
  std::unique_ptr<Recurrence> recurrence_;
  Judge judge_;
  SpinorField<Double> residual_;
};

} // namespace kirac
