#pragma once

// A heavy quark's solution falls by many orders of magnitude along time, so its far slices can be wrong though the
// residual's norm is small. Rounding errors are local: on each slice the residual is accurate relative to the solution
// there. The residual of just the slices where it is too large can therefore be solved for, on its own scale.

#include "field/time_slices.hpp"
#include "solver/course.hpp"

namespace kirac {

class Tails {
public:
  explicit Tails(const Shape& shape) : norms_(shape) {}

  /// Returns nothing if every slice of x passes. Otherwise it leaves in the residual only what must be solved for, and
  /// returns the course of that solve.
  std::optional<Course> isolate(const SpinorField<Double>& x, const SpinorField<Double>& residual,
                                const Course& course) const;

private:
  SliceNorms norms_;
};

} // namespace kirac
