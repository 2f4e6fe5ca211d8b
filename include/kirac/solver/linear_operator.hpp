#pragma once

#include <kirac/dirac/schur.hpp>

#include <functional>

namespace kirac {

/// What the Krylov solvers need of a matrix: `out = M in` and `out = M^dag in`, for fields that do not overlap.
template <class Op, class P>
concept LinearOperator = Precision<P> && requires(const Op& op, const SpinorField<P>& out, const SpinorField<P>& in) {
  op.apply(out, in);
  op.apply_dagger(out, in);
};

/// Any `LinearOperator`, by reference, in the form that the compiled solvers take. They fuse their updates into the
/// last kernel of a `Schur` operator.
template <Precision P>
class OperatorRef {
public:
  template <LinearOperator<P> Op>
  OperatorRef(const Op& op, Shape shape) : shape_(std::move(shape)), is_schur_(std::same_as<Op, Schur<P>>) {
    if constexpr (std::same_as<Op, Schur<P>>) {
      pending_ = [&op](const SpinorField<P>& in, bool dagger) { return op.pending(in, dagger); };
      scaling_ = op.scaling();
    } else {
      pending_ = [&op, out = SpinorField<P>(shape_, "kirac::operator_result")](const SpinorField<P>& in, bool dagger) {
        dagger ? op.apply_dagger(out, in) : op.apply(out, in);
        return Stencil<P>(out);
      };
    }
  }

  const Shape& shape() const { return shape_; }

  /// A stencil that hops, or a plain field that holds the result.
  Stencil<P> pending(const SpinorField<P>& in, bool dagger) const { return pending_(in, dagger); }

  /// Whether every call is known to launch the same kernels and to do nothing else.
  bool is_repeatable() const { return is_schur_ && !shape_.lattice.ranks().has_halos(); }

  const Scaling& scaling() const { return scaling_; }

private:
  Shape shape_;
  bool is_schur_;
  std::function<Stencil<P>(const SpinorField<P>&, bool)> pending_;
  Scaling scaling_;
};

} // namespace kirac
