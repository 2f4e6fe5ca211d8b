#pragma once

// Rounding errors of a vector's components average out along any one eigenvector. That of a coefficient is the same on
// all sites and does not. In single precision it would bring an isolated low mode back after six digits, and CG would
// have to find that mode again.

#include <kirac/core/complex.hpp>
#include <kirac/core/precision.hpp>

#include <cmath>

namespace kirac {

/// A number slightly above a positive one, such that it and its inverse are still each other's inverse as floats.
inline double invertible_as_float(double wanted) {
  int exponent = 0;
  auto fraction = static_cast<float>(std::frexp(wanted, &exponent));
  while (std::abs(double{fraction} * (1 / fraction) - 1) > 1e-10) {
    fraction = std::nextafter(fraction, 1.0F);
  }
  return std::ldexp(double{fraction}, exponent);
}

/// a x. In single precision, a comes in two parts, of which the smaller is large enough to survive their addition.
template <Precision P, class R>
KIRAC_INLINE Complex<R> unbiased_product(double a, const Complex<R>& x) {
  if constexpr (std::same_as<P, Single>) {
    const auto most = static_cast<float>(0.999 * a);
    return add_product(R(most) * x, R(static_cast<float>(a - most)), x);
  } else {
    return R(static_cast<typename P::Real>(a)) * x;
  }
}

} // namespace kirac
