#pragma once

// Arithmetic on the 16-bit format. A complex number is one 32-bit word with the real part in its low half.

#include <kirac/core/precision.hpp>

#include "core/pack.hpp"

namespace kirac {

using PairPack = Pack<std::int32_t>;

/// The real (`part` 0) or imaginary (`part` 1) half of a word.
KIRAC_INLINE PairPack half_of(const PairPack& word, int part) { return (part == 0 ? word << 16 : word) >> 16; }

/// The same as a float, in steps.
KIRAC_INLINE Pack<float> unpack(const PairPack& word, int part) {
#ifdef __CUDA_ARCH__
  // A conversion straight from 16 bits runs at a quarter of the rate of these two instructions.
  return static_cast<float>(__dp2a_lo(word, 1 << (8 * part), 0));
#else
  return convert<float>(half_of(word, part));
#endif
}

/// unpack(a, a_part) + sign * unpack(b, b_part), for a sign of 1 or -1.
KIRAC_INLINE Pack<float> unpack_sum(const PairPack& a, int a_part, int sign, const PairPack& b, int b_part) {
#ifdef __CUDA_ARCH__
  return static_cast<float>(__dp2a_lo(a, 1 << (8 * a_part), __dp2a_lo(b, (sign & 0xff) << (8 * b_part), 0)));
#else
  return convert<float>(sign > 0 ? half_of(a, a_part) + half_of(b, b_part) : half_of(a, a_part) - half_of(b, b_part));
#endif
}

/// z * per_step, rounded to nearest. The result must lie within the format's limit.
KIRAC_INLINE PairPack pack_pair(const ComplexPack<float>& z, const Pack<float>& per_step) {
  // Adding 1.5 * 2^23 leaves the rounded integer in the low bits of the float.
  const Pack<float> shift(12582912.0F);
  const PairPack low = same_bits<std::int32_t>(z.re * per_step + shift);
  const PairPack high = same_bits<std::int32_t>(z.im * per_step + shift);
#ifdef __CUDA_ARCH__
  return __byte_perm(low, high, 0x5410);
#else
  return (low & PairPack(0xffff)) | (high << 16);
#endif
}

/// max(bound, |value|) for bound >= 0, and NaN if either is NaN.
KIRAC_INLINE Pack<float> raise_bound(const Pack<float>& bound, const Pack<float>& value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  float result;
  asm("max.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(bound), "f"(fabsf(value)));
  return result;
#else
  return same_bits<float>(max(same_bits<std::int32_t>(bound), same_bits<std::int32_t>(abs(value))));
#endif
}

/// The step of a block of values: the largest of them takes the whole range.
template <std::size_t Count>
KIRAC_INLINE Pack<float> step_for(const Kokkos::Array<ComplexPack<float>, Count>& values) {
  Pack<float> bound(Half::smallest_block);
  KIRAC_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    bound = raise_bound(raise_bound(bound, values[k].re), values[k].im);
  }
  return bound * Pack<float>(1 / Half::limit);
}

} // namespace kirac
