#pragma once

// `Pack<T>` is the number type of every kernel: `lanes` sites' worth of T on a CPU, and T itself on a GPU.

#include <kirac/core/colour.hpp>

#ifdef KIRAC_USE_SIMD
#include "core/simd.hpp"
#else
#include "core/scalar.hpp"
#endif

/// KIRAC_FLATTEN inlines everything that a function calls, lambdas included. KIRAC_STAGE marks a long step of a kernel
/// that a CPU build compiles once for all kernels. On a GPU both are inlined, to keep their values in registers.
#ifdef __CUDACC__
#define KIRAC_FLATTEN KIRAC_INLINE
#define KIRAC_STAGE KIRAC_INLINE
#else
#define KIRAC_FLATTEN [[gnu::flatten]]
#define KIRAC_STAGE [[gnu::flatten, gnu::noinline]]
#endif

namespace kirac {

using Kokkos::abs;
using Kokkos::copysign;
using Kokkos::max;
using Kokkos::sqrt;

/// An object in memory, for a kernel to use all of. A GPU copies it to registers 16 bytes at a time, which nvcc would
/// not do for its members. A CPU has few registers, and uses it where it is.
template <class T>
KIRAC_INLINE decltype(auto) whole(const T& object) {
#ifdef __CUDA_ARCH__
  static_assert(alignof(T) % 16 == 0);
  Kokkos::Array<uint4, sizeof(T) / 16> words;
  KIRAC_UNROLL
  for (int k = 0; k < static_cast<int>(sizeof(T) / 16); ++k) {
    words[k] = reinterpret_cast<const uint4*>(&object)[k];
  }
  return Kokkos::bit_cast<T>(words);
#else
  return object;
#endif
}

template <class T>
using ComplexPack = Complex<Pack<T>>;

template <class T>
using MatrixPack = ColourMatrix<Pack<T>>;

/// Component `3 * spin + colour`. Spins 0 and 1 are the chirality +1 block.
template <class T>
using SpinorPack = Kokkos::Array<ComplexPack<T>, 12>;

template <class T, class From>
KIRAC_INLINE Pack<T> broadcast(From value) {
  return Pack<T>(static_cast<T>(value));
}

template <class T, class From>
KIRAC_INLINE ComplexPack<T> broadcast(const Complex<From>& z) {
  return {broadcast<T>(z.re), broadcast<T>(z.im)};
}

/// `chosen` in the lanes whose bits are set in the mask, and `otherwise` in the rest.
template <class T>
KIRAC_INLINE Pack<T> select_lanes(unsigned mask, T chosen, T otherwise) {
  return make_pack<T>([&](int lane) { return (mask >> lane & 1U) != 0 ? chosen : otherwise; });
}

template <class To, class From>
KIRAC_INLINE ComplexPack<To> convert(const Complex<From>& z) {
  return {convert<To>(z.re), convert<To>(z.im)};
}

} // namespace kirac
