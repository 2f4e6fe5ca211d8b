#pragma once

#include <kirac/solver/linear_operator.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

/// Solves `(N^dag N + shifts[k]) x[k] = b` for all shifts with one sequence of products, by CG in double precision.
/// Shifts are not negative and in any order, and b has one column. The report has a recomputed residual and an
/// iteration count for each shift. Of the options, the tolerance, the iteration limit and `progress` apply, and a guess
/// is refused. Throws a `SolveError` unless every shift passes.
SolveReport multishift_cg(const OperatorRef<Double>& op, const std::vector<double>& shifts,
                          const std::vector<SpinorField<Double>>& x, const SpinorField<Double>& b,
                          const SolveOptions& options);

/// The same for any `LinearOperator` N, such as a `Schur` operator.
template <LinearOperator<Double> Op>
SolveReport multishift_cg(const Op& op, const std::vector<double>& shifts, const std::vector<SpinorField<Double>>& x,
                          const SpinorField<Double>& b, const SolveOptions& options = {}) {
  return multishift_cg(OperatorRef<Double>(op, b.shape()), shifts, x, b, options);
}

} // namespace kirac
