#pragma once

#include <kirac/solver/linear_operator.hpp>
#include <kirac/solver/report.hpp>

namespace kirac {

/// Solves `outer x = b` for every column. The iteration runs on `inner`, the same matrix in precision P, and is kept
/// on course by residuals from `outer`. The method defaults to CG, and `options.inner` is not used.
/// Throws a `SolveError` unless the recomputed residual passes; x then holds the last iterate.
template <Precision P>
SolveReport krylov_solve(const OperatorRef<Double>& outer, const OperatorRef<P>& inner, const SpinorField<Double>& x,
                         const SpinorField<Double>& b, const SolveOptions& options);

/// The same for any two `LinearOperator`s: `krylov_solve<Half>(outer, inner, x, b)`.
template <Precision P, LinearOperator<Double> Outer, LinearOperator<P> Inner>
SolveReport krylov_solve(const Outer& outer, const Inner& inner, const SpinorField<Double>& x,
                         const SpinorField<Double>& b, const SolveOptions& options = {}) {
  return krylov_solve(OperatorRef<Double>(outer, b.shape()), OperatorRef<P>(inner, b.shape()), x, b, options);
}

/// The same in double precision throughout.
template <LinearOperator<Double> Op>
SolveReport krylov_solve(const Op& op, const SpinorField<Double>& x, const SpinorField<Double>& b,
                         const SolveOptions& options = {}) {
  return krylov_solve<Double>(op, op, x, b, options);
}

} // namespace kirac
