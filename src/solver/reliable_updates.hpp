#pragma once

#include "solver/course.hpp"
#include "solver/plateau.hpp"
#include "solver/recurrence.hpp"

namespace kirac {

enum class Outcome : std::uint8_t { converged, stalled, exhausted, level };

/// What a recurrence needs, besides the residual, to go on where one in another precision stopped.
struct Handover {
  SpinorField<Double> direction;
  std::vector<Control> controls;
};

/// Drives a low-precision recurrence to the solution of a double-precision system, by replacing its residual with the
/// true one whenever it has fallen far enough for rounding errors to matter.
class ReliableUpdates {
public:
  /// Maps a residual of the system to the one whose norm counts.
  using Judge = std::function<SpinorField<Double>(const SpinorField<Double>&)>;

  ReliableUpdates(const OperatorRef<Double>& outer, std::unique_ptr<Recurrence> recurrence, Judge judge);

  /// Improves x, which is taken to be zero unless `from_guess`. On return `course.norms` belong to x. It ends
  /// as `level` if it reaches the `plateau`. It starts afresh, unless it gets the `handover` of a solve that left
  /// this residual, whose direction may lie in x if that is no guess.
  Outcome solve(const SpinorField<Double>& x, const SpinorField<Double>& b, Course& course, bool from_guess,
                std::optional<Plateau> plateau = std::nullopt, const std::optional<Handover>& handover = std::nullopt);

  /// Of the last solve. It overwrites `direction`.
  Handover suspend(const SpinorField<Double>& direction) const;

private:
  const SpinorField<Double>& residual_of(const SpinorField<Double>& x, const SpinorField<Double>& b) const;
  /// Fetches the controls, and adds the new iterations to the course.
  void look(Course& course);
  /// Until it is time for a true residual. Returns whether it ended on the plateau.
  bool iterate(Course& course, std::optional<Plateau>& plateau);

  OperatorRef<Double> outer_;
  std::unique_ptr<Recurrence> recurrence_;
  Judge judge_;
  SpinorField<Double> residual_;
  std::vector<Control> controls_;
};

} // namespace kirac
