#pragma once

#include "blas/fused.hpp"

namespace kirac {

struct Copy {
  static constexpr const char* name = "copy";
  static constexpr std::array streams{Stream::read, Stream::write};
  static constexpr int flops = 0;
  static constexpr int sums = 0;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& /*terms*/, const Complex<R>& x, Complex<R>& y) const {
    y = x;
  }
};

struct Axpby {
  static constexpr const char* name = "axpby";
  static constexpr std::array streams{Stream::read, Stream::update};
  static constexpr int flops = 14;
  static constexpr int sums = 0;

  Complex<double> a;
  Complex<double> b;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& /*terms*/, const Complex<R>& x, Complex<R>& y) const {
    y = add_product(as<R>(b) * y, as<R>(a), x);
  }
};

struct Norm2 {
  static constexpr const char* name = "norm2";
  static constexpr std::array streams{Stream::read};
  static constexpr int flops = 4;
  static constexpr int sums = 1;
  static constexpr bool in_double = true;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& terms, const Complex<R>& x) const {
    add_real_dot(terms[0], x, x);
  }
};

struct Dot {
  static constexpr const char* name = "dot";
  static constexpr std::array streams{Stream::read, Stream::read};
  static constexpr int flops = 8;
  static constexpr int sums = 2;
  static constexpr bool in_double = true;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& terms, const Complex<R>& x, const Complex<R>& y) const {
    add_dot(terms, 0, x, y);
  }
};

/// y += change, and terms += weight * (|y|^2, Re <y, change>).
template <class R>
KIRAC_INLINE void add_with_cg_norm(Terms<R, 2>& terms, const Complex<R>& change, Complex<R>& y, const R& weight) {
  y += change;
  add_real_dot(terms[0], weight * y, y);
  add_real_dot(terms[1], weight * y, change);
}

struct AxpyCgNorm {
  static constexpr const char* name = "axpy_cg_norm";
  static constexpr std::array streams{Stream::read, Stream::update};
  static constexpr int flops = 12;
  static constexpr int sums = 2;
  static constexpr bool in_double = true;

  double a;

  template <class R>
  KIRAC_INLINE void operator()(Element /*at*/, Terms<R, sums>& terms, const Complex<R>& x, Complex<R>& y) const {
    add_with_cg_norm(terms, as<R>(a) * x, y, R(1));
  }
};

} // namespace kirac
