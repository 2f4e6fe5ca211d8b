#pragma once

#include <kirac/core/portability.hpp>

namespace kirac {

/// A complex number whose parts may be SIMD packs, which `Kokkos::complex` does not allow.
template <class R>
struct Complex {
  R re;
  R im;

  KIRAC_INLINE Complex& operator+=(const Complex& z) { return *this = *this + z; }

  KIRAC_INLINE Complex& operator-=(const Complex& z) { return *this = *this - z; }

  KIRAC_INLINE friend Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }

  KIRAC_INLINE friend Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }

  KIRAC_INLINE friend Complex operator-(const Complex& z) { return {-z.re, -z.im}; }

  KIRAC_INLINE friend Complex operator*(const R& a, const Complex& z) { return {a * z.re, a * z.im}; }

  KIRAC_INLINE friend Complex operator*(const Complex& a, const Complex& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }

  KIRAC_INLINE friend Complex operator/(const Complex& a, const Complex& b) { return (R(1) / norm(b)) * (a * conj(b)); }

  KIRAC_INLINE friend Complex conj(const Complex& z) { return {z.re, -z.im}; }

  /// |z|^2
  KIRAC_INLINE friend R norm(const Complex& z) { return z.re * z.re + z.im * z.im; }

  /// sum + a b, in an order that compiles to fused multiply-adds alone.
  KIRAC_INLINE friend Complex add_product(const Complex& sum, const Complex& a, const Complex& b) {
    return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
  }

  KIRAC_INLINE friend Complex add_product(const Complex& sum, const R& a, const Complex& b) { return sum + a * b; }

  /// i^power z
  KIRAC_INLINE friend Complex times_i(const Complex& z, int power) {
    const Complex turned = (power & 1) != 0 ? Complex{-z.im, z.re} : z;
    return (power & 2) != 0 ? -turned : turned;
  }
};

} // namespace kirac
