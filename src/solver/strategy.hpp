#pragma once

#include <kirac/dirac/dirac.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

/// How a Dirac solve iterates.
struct Strategy {
  Method method;
  Width inner;

  /// The memory of the work fields and of the low-precision matrix, on each rank.
  double bytes(const Dirac<Double>& dirac, int columns) const;

  friend bool operator==(const Strategy&, const Strategy&) = default;
};

/// The strategies of a solve, each for when the one before it has stalled.
using Plan = std::vector<Strategy>;

/// Starts with what the options ask for, and otherwise with the fastest for the matrix. It ends with CG, which always
/// converges, given enough digits.
Plan make_plan(const Dirac<Double>& dirac, const SolveOptions& options);

/// The step after a low-precision BiCGStab, unless the caller has chosen the precision. For one column it takes less
/// memory, since it needs no copy of the matrix.
inline constexpr Strategy bicgstab_in_double{Method::bicgstab, Width::full};

} // namespace kirac
