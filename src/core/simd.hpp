#pragma once

// The CPU's packs: `lanes` values of one type, in as many xsimd registers as that takes.

#include <kirac/core/complex.hpp>

#include <xsimd/xsimd.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace kirac {

template <class T, int Lanes = lanes>
struct Simd {
  static constexpr int width = std::min<int>(Lanes, xsimd::batch<T>::size);
  static constexpr int count = Lanes / width;
  using Register = xsimd::make_sized_batch_t<T, width>;

  using Vector [[gnu::vector_size(sizeof(T) * width)]] = T; ///< the compiler's own type for a register

  std::array<Register, count> registers;

  Simd() = default;
  ~Simd() = default;

  // g++ would copy an array of packs 16 bytes at a time, and a wider load of those bytes then stalls.
  KIRAC_INLINE Simd(const Simd& other) { *this = other; }

  KIRAC_INLINE Simd& operator=(const Simd& other) { // NOLINT(cert-oop54-cpp)
    KIRAC_UNROLL
    for (int r = 0; r < count; ++r) {
      registers[r].data = other.registers[r].data;
    }
    return *this;
  }

  KIRAC_INLINE Simd(T value) {
    KIRAC_UNROLL
    for (int r = 0; r < count; ++r) {
      registers[r] = Register(value);
    }
  }

  /// The pack whose registers are `make(0)`, `make(1)` and so on.
  template <class Make>
  KIRAC_INLINE static Simd from(const Make& make) {
    Simd result;
    KIRAC_UNROLL
    for (int r = 0; r < count; ++r) {
      result.registers[r] = make(r);
    }
    return result;
  }

  KIRAC_INLINE static Simd load(const T* values) {
    return from([=](int r) { return Register::load_unaligned(values + r * width); });
  }

  KIRAC_INLINE void store(T* values) const {
    KIRAC_UNROLL
    for (int r = 0; r < count; ++r) {
      registers[r].store_unaligned(values + r * width);
    }
  }

  KIRAC_INLINE Simd& operator+=(const Simd& b) { return *this = *this + b; }

  KIRAC_INLINE friend Simd operator-(const Simd& a) {
    // The compiler folds a negation that it can see into the fused multiply-add that uses it.
    return from([&](int r) { return Register(-a.registers[r].data); });
  }

  KIRAC_INLINE friend Simd operator+(const Simd& a, const Simd& b) {
    return from([&](int r) { return a.registers[r] + b.registers[r]; });
  }

  KIRAC_INLINE friend Simd operator-(const Simd& a, const Simd& b) {
    return from([&](int r) { return a.registers[r] - b.registers[r]; });
  }

  KIRAC_INLINE friend Simd operator*(const Simd& a, const Simd& b) {
    return from([&](int r) { return a.registers[r] * b.registers[r]; });
  }

  KIRAC_INLINE friend Simd operator/(const Simd& a, const Simd& b) {
    return from([&](int r) { return a.registers[r] / b.registers[r]; });
  }

  KIRAC_INLINE friend Simd operator&(const Simd& a, const Simd& b) {
    return from([&](int r) { return a.registers[r] & b.registers[r]; });
  }

  KIRAC_INLINE friend Simd operator|(const Simd& a, const Simd& b) {
    return from([&](int r) { return a.registers[r] | b.registers[r]; });
  }

  KIRAC_INLINE friend Simd operator<<(const Simd& a, int bits) {
    return from([&](int r) { return a.registers[r] << bits; });
  }

  KIRAC_INLINE friend Simd operator>>(const Simd& a, int bits) {
    return from([&](int r) { return a.registers[r] >> bits; });
  }

  KIRAC_INLINE friend Simd abs(const Simd& a) {
    return from([&](int r) { return xsimd::abs(a.registers[r]); });
  }

  KIRAC_INLINE friend Simd sqrt(const Simd& a) {
    return from([&](int r) { return xsimd::sqrt(a.registers[r]); });
  }

  KIRAC_INLINE friend Simd max(const Simd& a, const Simd& b) {
    return from([&](int r) { return xsimd::max(a.registers[r], b.registers[r]); });
  }

  KIRAC_INLINE friend Simd copysign(const Simd& a, const Simd& b) {
    return from([&](int r) { return xsimd::copysign(a.registers[r], b.registers[r]); });
  }
};

template <class T>
using Pack = Simd<T>;

template <class T>
using PartPack = Simd<T, Simd<T>::width>;

template <class T>
inline constexpr int parts = Simd<T>::count;

/// One register of a pack. Arithmetic that needs most of the registers goes through its packs a part at a time.
struct Part {
  int number;

  template <class T>
  KIRAC_INLINE PartPack<T> operator()(const Simd<T>& pack) const {
    return PartPack<T>::from([&](int /*r*/) { return pack.registers[number]; });
  }

  template <class T>
  KIRAC_INLINE Complex<PartPack<T>> operator()(const Complex<Simd<T>>& z) const {
    return {(*this)(z.re), (*this)(z.im)};
  }

  /// The part of a number in memory that is used more than once. The compiler would load it for each use, and loads
  /// are scarcer than arithmetic.
  template <class T>
  KIRAC_INLINE Complex<PartPack<T>> load_once(const Complex<Simd<T>>& z) const {
    const auto load = [&](const Simd<T>& pack) {
      const volatile auto& data = pack.registers[number].data;
      return PartPack<T>::from([&](int /*r*/) { return typename Simd<T>::Register(data); });
    };
    return {load(z.re), load(z.im)};
  }

  template <class T>
  KIRAC_INLINE void set(Complex<Simd<T>>& z, const Complex<PartPack<T>>& value) const {
    z.re.registers[number].data = value.re.registers[0].data;
    z.im.registers[number].data = value.im.registers[0].data;
  }

  /// A `blank` z counts as zero.
  template <class T>
  KIRAC_INLINE void add(Complex<Simd<T>>& z, const Complex<PartPack<T>>& value, bool blank) const {
    set(z, blank ? value : (*this)(z) + value);
  }
};

/// Calls `body(part)` for each part of a pack of T. The compiler is kept from carrying what one call loaded or stored
/// over to the next: it would only spill it.
template <class T, class Body>
KIRAC_INLINE void for_each_part(const Body& body) {
  KIRAC_UNROLL
  for (int number = 0; number < parts<T>; ++number) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    body(Part{number});
  }
}

/// Starts a sum, whose first term is then added with `blank` set. That spares a sum in memory being zeroed.
template <class Sum>
KIRAC_INLINE void make_blank(Sum& /*sum*/) {}

template <class T>
KIRAC_INLINE T lane_of(const Simd<T>& pack, int lane) {
  std::array<T, lanes> values;
  pack.store(values.data());
  return values[lane];
}

/// The pack with `value(lane)` in each lane.
template <class T, class Value>
KIRAC_INLINE Simd<T> make_pack(const Value& value) {
  std::array<T, lanes> values;
  for (int lane = 0; lane < lanes; ++lane) {
    values[lane] = value(lane);
  }
  return Simd<T>::load(values.data());
}

template <class T>
KIRAC_INLINE double sum_lanes(const Simd<T>& pack) {
  auto sum = pack.registers[0];
  KIRAC_UNROLL
  for (int r = 1; r < Simd<T>::count; ++r) {
    sum += pack.registers[r];
  }
  return xsimd::reduce_add(sum);
}

template <class To, class From>
KIRAC_INLINE Simd<To> convert(const Simd<From>& pack) {
  if constexpr (sizeof(To) == sizeof(From)) {
    return Simd<To>::from([&](int r) { return xsimd::batch_cast<To>(pack.registers[r]); });
  } else {
    std::array<From, lanes> values;
    pack.store(values.data());
    return make_pack<To>([&](int lane) { return static_cast<To>(values[lane]); });
  }
}

template <class To, class From>
KIRAC_INLINE Simd<To> same_bits(const Simd<From>& pack) {
  return Simd<To>::from([&](int r) { return xsimd::bitwise_cast<To>(pack.registers[r]); });
}

/// The pack whose lane l is lane `l ^ Mask` of the argument.
template <int Mask, class T>
KIRAC_INLINE Simd<T> exchange_lanes(const Simd<T>& pack) {
  constexpr int width = Simd<T>::width;
  return Simd<T>::from([&](int r) {
    const auto values = reinterpret_cast<typename Simd<T>::Vector>(pack.registers[r ^ (Mask / width)].data);
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return reinterpret_cast<typename Simd<T>::Register::register_type>(
          __builtin_shufflevector(values, values, (Lane ^ (Mask % width))...));
    }(std::make_integer_sequence<int, width>());
  });
}

/// Sets lane l of each pack in `to` to lane `l ^ mask` of that in `from`, for a mask that is not 0. It takes a pass for
/// each bit, and most masks have one.
template <int Bit = 1, class T, std::size_t Count>
KIRAC_INLINE void exchange_lanes(Kokkos::Array<Simd<T>, Count>& to, const Kokkos::Array<Simd<T>, Count>& from,
                                 int mask) {
  if constexpr (Bit < lanes) {
    const bool exchanges = (mask & Bit) != 0;
    if (exchanges) {
      KIRAC_UNROLL
      for (std::size_t k = 0; k < Count; ++k) {
        to[k] = exchange_lanes<Bit>(from[k]);
      }
    }
    exchange_lanes<2 * Bit>(to, exchanges ? to : from, mask);
  }
}

/// N consecutive packs from memory.
template <int N, bool Once = false, class T>
KIRAC_INLINE void load_packs(Simd<T>* packs, const T* memory) {
  KIRAC_UNROLL
  for (int k = 0; k < N; ++k) {
    packs[k] = Simd<T>::load(memory + k * lanes);
  }
}

/// A store that goes `PastCache` does not read its line first. The atomic operations that end a parallel region make it
/// visible to other threads.
template <int N, bool PastCache = false, class T>
KIRAC_INLINE void store_packs(T* memory, const Simd<T>* packs) {
  KIRAC_UNROLL
  for (int k = 0; k < N * parts<T>; ++k) {
    // A store through xsimd may alias anything, and has the compiler load a kernel's coefficients again.
    using Vector = typename Simd<T>::Vector;
    const auto value = reinterpret_cast<Vector>(packs[k / parts<T>].registers[k % parts<T>].data);
    Vector& place = reinterpret_cast<Vector*>(memory)[k];
#ifdef __AVX__
    if constexpr (PastCache) {
      asm("vmovntps %1, %0" : "=m"(place) : "v"(value)); // xsimd has this only from version 14.2
      continue;
    }
#endif
    place = value;
  }
}

} // namespace kirac
