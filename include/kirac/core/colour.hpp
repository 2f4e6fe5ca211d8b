#pragma once

#include <kirac/core/complex.hpp>

namespace kirac {

template <class R>
using ColourVector = Kokkos::Array<Complex<R>, 3>;

/// A 3x3 complex matrix, stored by rows. `ColourMatrix<R>{}` is zero.
template <class R>
struct ColourMatrix {
  Kokkos::Array<Complex<R>, 9> entries;

  KIRAC_INLINE Complex<R>& operator()(int row, int column) { return entries[3 * row + column]; }

  KIRAC_INLINE const Complex<R>& operator()(int row, int column) const { return entries[3 * row + column]; }

  /// The matrix with entries `entry(row, column)`.
  template <class Entry>
  KIRAC_INLINE static ColourMatrix from(const Entry& entry) {
    ColourMatrix result;
    KIRAC_UNROLL
    for (int k = 0; k < 9; ++k) {
      result.entries[k] = entry(k / 3, k % 3);
    }
    return result;
  }

  KIRAC_INLINE static ColourMatrix identity() {
    return from([](int i, int j) { return Complex<R>{R(i == j ? 1 : 0), R(0)}; });
  }

  KIRAC_INLINE friend ColourMatrix operator+(const ColourMatrix& a, const ColourMatrix& b) {
    return from([&](int i, int j) { return a(i, j) + b(i, j); });
  }

  KIRAC_INLINE friend ColourMatrix operator-(const ColourMatrix& a, const ColourMatrix& b) {
    return from([&](int i, int j) { return a(i, j) - b(i, j); });
  }

  KIRAC_INLINE friend ColourMatrix operator*(const Complex<R>& factor, const ColourMatrix& a) {
    return from([&](int i, int j) { return factor * a(i, j); });
  }

  KIRAC_INLINE friend ColourMatrix operator*(const ColourMatrix& a, const ColourMatrix& b) {
    return from(
        [&](int i, int j) { return add_product(add_product(a(i, 0) * b(0, j), a(i, 1), b(1, j)), a(i, 2), b(2, j)); });
  }

  KIRAC_INLINE friend ColourMatrix adjoint(const ColourMatrix& a) {
    return from([&](int i, int j) { return conj(a(j, i)); });
  }

  KIRAC_INLINE friend R real_trace(const ColourMatrix& a) { return a(0, 0).re + a(1, 1).re + a(2, 2).re; }
};

/// Sets row 2 to conj(row 0 x row 1), as it is in an SU(3) matrix.
template <class R>
KIRAC_INLINE void complete_third_row(ColourMatrix<R>& u) {
  KIRAC_UNROLL
  for (int c = 0; c < 3; ++c) {
    const int next = (c + 1) % 3;
    const int last = (c + 2) % 3;
    u(2, c) = add_product(conj(u(0, next)) * conj(u(1, last)), -conj(u(0, last)), conj(u(1, next)));
  }
}

} // namespace kirac
