#pragma once

#include <kirac/field/spinor_field.hpp>

#include <complex>
#include <vector>

// Vector updates and reductions. The fields of one call have the same shape and any precisions, and may be the same
// field. Updates compute in the wider precision and return before the device has finished. Reductions compute in
// double, sum over all columns, and give the same bits on every run. Coefficients must be finite.

namespace kirac {

/// y = x
template <Precision X, Precision Y>
void copy(const SpinorField<X>& x, const SpinorField<Y>& y);

/// y = a x + b y
template <Precision X, Precision Y>
void axpby(std::complex<double> a, const SpinorField<X>& x, std::complex<double> b, const SpinorField<Y>& y);

/// y += a x
template <Precision X, Precision Y>
void axpy(std::complex<double> a, const SpinorField<X>& x, const SpinorField<Y>& y) {
  axpby(a, x, 1, y);
}

/// y = x + a y
template <Precision X, Precision Y>
void xpay(const SpinorField<X>& x, std::complex<double> a, const SpinorField<Y>& y) {
  axpby(1, x, a, y);
}

/// x *= a
template <Precision X>
void scale(std::complex<double> a, const SpinorField<X>& x) {
  axpby(0, x, a, x);
}

/// A new field with the values of x.
template <Precision To, Precision From>
SpinorField<To> copy_as(const SpinorField<From>& x) {
  SpinorField<To> y(x.shape());
  copy(x, y);
  return y;
}

/// |x|^2
template <Precision X>
double norm2(const SpinorField<X>& x);

/// |x|^2 of each column.
template <Precision X>
std::vector<double> column_norm2(const SpinorField<X>& x);

/// <x, y>, with x conjugated.
template <Precision X, Precision Y>
std::complex<double> dot(const SpinorField<X>& x, const SpinorField<Y>& y);

struct CgNorm {
  double norm2;   ///< |y_new|^2
  double overlap; ///< Re <y_new, y_new - y_old>, the numerator of CG's beta that tolerates rounding
};

/// y += a x. The sums use y_new before it is rounded for storage.
template <Precision X, Precision Y>
CgNorm axpy_cg_norm(double a, const SpinorField<X>& x, const SpinorField<Y>& y);

/// What an operation costs for each site and vector.
struct Cost {
  int flops;
  int bytes;
};

enum class BlasOperation : std::uint8_t { copy, axpby, norm2, dot, axpy_cg_norm };

/// The cost that an operation's functor states, with all fields in precision P.
template <Precision P>
Cost cost(BlasOperation operation);

} // namespace kirac
