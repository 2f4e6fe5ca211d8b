#pragma once

// An SU(3) matrix as 8 numbers in [-1, 1], with no singular point and no trigonometry.
//
// Row 0 is a point a of the sphere S^5. Row 1 is a point of S^3, in the basis e_j - conj(a_j) (e_0 + a) / (1 +
// conj(a_0)), j = 1, 2, of the plane orthogonal to a. Each point is flipped into the hemisphere where its first real is
// not negative and projected stereographically from the far pole. The flip is kept as the sign of the first projected
// coordinate, whose range is shifted clear of zero for that purpose.

#include "core/pack.hpp"

namespace kirac {

template <class R>
using LinkParameters = Kokkos::Array<Complex<R>, 4>;

template <class R>
KIRAC_INLINE R attach_sign(const R& coordinate, const R& sign) {
  return sign * (R(0.4375) * coordinate + R(0.5625));
}

template <class R>
KIRAC_INLINE R detach_sign(const R& signed_coordinate) {
  return (abs(signed_coordinate) - R(0.5625)) * R(1 / 0.4375);
}

template <class R>
KIRAC_INLINE LinkParameters<R> to_parameters(const ColourMatrix<R>& u) {
  const R one(1);
  const R a_sign = copysign(one, u(0, 0).re);
  const Complex<R> pivot = Complex<R>{one, R(0)} + a_sign * u(0, 0);
  const Complex<R> ratio = a_sign * (u(1, 0) / pivot);
  const Complex<R> b1 = u(1, 1) - ratio * u(0, 1);
  const Complex<R> b2 = u(1, 2) - ratio * u(0, 2);
  const R b_sign = copysign(one, b1.re);
  const R a_scale = a_sign / pivot.re;
  const R b_scale = b_sign / (one + abs(b1.re));
  return {Complex<R>{attach_sign(a_scale * u(0, 0).im, a_sign), attach_sign(b_scale * b1.im, b_sign)},
          a_scale * u(0, 1), a_scale * u(0, 2), b_scale * b2};
}

/// Sets rows 0 and 1.
template <class R>
KIRAC_INLINE void from_parameters(ColourMatrix<R>& u, const LinkParameters<R>& p) {
  const R one(1);
  const R a_first = detach_sign(p[0].re);
  const R b_first = detach_sign(p[0].im);
  const R a_scale = R(2) / (one + a_first * a_first + norm(p[1]) + norm(p[2]));
  const R b_scale = copysign(R(2) / (one + b_first * b_first + norm(p[3])), p[0].im);
  const Complex<R> b1{b_scale - copysign(one, p[0].im), b_scale * b_first};
  const Complex<R> b2 = b_scale * p[3];
  // e_0 + a = a_scale (pivot, p[1], p[2])
  const Complex<R> pivot{one, a_first};
  const Complex<R> ratio = (-a_scale) * (add_product(b1 * conj(p[1]), b2, conj(p[2])) / conj(pivot));
  const R signed_scale = copysign(a_scale, p[0].re);
  u(0, 0) = {signed_scale - copysign(one, p[0].re), signed_scale * a_first};
  u(0, 1) = signed_scale * p[1];
  u(0, 2) = signed_scale * p[2];
  u(1, 0) = ratio * pivot;
  u(1, 1) = add_product(b1, ratio, p[1]);
  u(1, 2) = add_product(b2, ratio, p[2]);
}

} // namespace kirac
