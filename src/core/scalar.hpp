#pragma once

// Packs of one lane, as on a GPU: the functions of simd.hpp for plain numbers.

#include <kirac/core/portability.hpp>

namespace kirac {

template <class T>
using Pack = T;

template <class T>
using PartPack = T;

template <class T>
inline constexpr int parts = 1;

struct Part {
  static constexpr int number = 0;

  template <class T>
  KIRAC_INLINE T operator()(const T& pack) const {
    return pack;
  }

  template <class T>
  KIRAC_INLINE T load_once(const T& z) const {
    return z;
  }

  template <class T>
  KIRAC_INLINE void set(T& z, const T& value) const {
    z = value;
  }

  template <class T>
  KIRAC_INLINE void add(T& z, const T& value, bool /*blank*/) const {
    z += value;
  }
};

template <class T, class Body>
KIRAC_INLINE void for_each_part(const Body& body) {
  body(Part{});
}

template <class Sum>
KIRAC_INLINE void make_blank(Sum& sum) {
  sum = {};
}

template <class T>
KIRAC_INLINE T lane_of(T pack, int /*lane*/) {
  return pack;
}

template <class T, class Value>
KIRAC_INLINE T make_pack(const Value& value) {
  return value(0);
}

KIRAC_INLINE double sum_lanes(double pack) { return pack; }

template <class To, class From>
  requires std::is_arithmetic_v<From>
KIRAC_INLINE To convert(From pack) {
  return static_cast<To>(pack);
}

template <class To, class From>
KIRAC_INLINE To same_bits(From pack) {
  return Kokkos::bit_cast<To>(pack);
}

template <class Packs>
KIRAC_INLINE void exchange_lanes(Packs& to, const Packs& from, int /*mask*/) {
  to = from;
}

/// What one load or store instruction moves.
template <class T, int N>
struct alignas(N * sizeof(T)) [[gnu::may_alias]] Chunk {
  Kokkos::Array<T, N> values;
};

/// Data that a kernel reads `Once` are the first to leave a GPU's caches.
template <bool Once, class T>
KIRAC_INLINE T load_chunk(const T* chunk) {
#ifdef __CUDA_ARCH__
  if constexpr (Once) {
    using Bits = std::conditional_t<sizeof(T) == 16, uint4, uint2>;
    return Kokkos::bit_cast<T>(__ldcs(reinterpret_cast<const Bits*>(chunk)));
  } else {
    return *chunk;
  }
#else
  return *chunk;
#endif
}

template <int N, bool Once = false, class T>
KIRAC_INLINE void load_packs(T* packs, const T* memory) {
  const auto chunk = load_chunk<Once>(reinterpret_cast<const Chunk<T, N>*>(memory));
  KIRAC_UNROLL
  for (int k = 0; k < N; ++k) {
    packs[k] = chunk.values[k];
  }
}

template <int N, bool PastCache = false, class T>
KIRAC_INLINE void store_packs(T* memory, const T* packs) {
  Chunk<T, N> chunk;
  KIRAC_UNROLL
  for (int k = 0; k < N; ++k) {
    chunk.values[k] = packs[k];
  }
  *reinterpret_cast<Chunk<T, N>*>(memory) = chunk;
}

} // namespace kirac
