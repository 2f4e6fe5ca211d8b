#pragma once

#include <kirac/dirac/dirac.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

/// How a Dirac solve iterates.
struct Strategy {
  Method method;
  Width inner;

  /// What the options ask for, and otherwise the fastest for the matrix.
  static Strategy first(const Dirac<Double>& dirac, const SolveOptions& options);

  /// What to try if this stalls: CG always converges, given enough digits.
  std::optional<Strategy> next() const;

  /// The memory of the work fields and of the low-precision matrix, on each rank.
  double bytes(const Dirac<Double>& dirac, int columns) const;

  friend bool operator==(const Strategy&, const Strategy&) = default;
};

} // namespace kirac
