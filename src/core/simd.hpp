#pragma once

// The CPU's packs: `lanes` values of one type, in as many xsimd registers as that takes.

#include <kirac/core/portability.hpp>

#include <xsimd/xsimd.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace kirac {

template <class T>
struct Simd {
  static constexpr int width = std::min<int>(lanes, xsimd::batch<T>::size);
  static constexpr int count = lanes / width;
  using Register = xsimd::make_sized_batch_t<T, width>;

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

/// The pack whose lane l is lane l ^ `mask` of the argument.
template <class T>
KIRAC_INLINE Simd<T> exchange_lanes(const Simd<T>& pack, int mask) {
  using Words = xsimd::batch<std::uint32_t, typename Simd<T>::Register::arch_type>;
  static constexpr std::array<std::uint32_t, 16> counting{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  constexpr unsigned width = Simd<T>::width;
  const auto bits = static_cast<unsigned>(mask);
  const Words order = Words::load_unaligned(counting.data()) ^ Words((bits % width) * (sizeof(T) / 4));
  return Simd<T>::from([&](int r) {
    auto source = pack.registers[r];
    KIRAC_UNROLL
    for (int other = 1; other < Simd<T>::count; ++other) {
      if (static_cast<int>(bits / width) == other) {
        source = pack.registers[r ^ other];
      }
    }
    return xsimd::bitwise_cast<T>(xsimd::swizzle(xsimd::bitwise_cast<float>(source), order));
  });
}

/// N consecutive packs from memory.
template <int N, bool Once = false, class T>
KIRAC_INLINE void load_packs(Simd<T>* packs, const T* memory) {
  KIRAC_UNROLL
  for (int k = 0; k < N; ++k) {
    packs[k] = Simd<T>::load(memory + k * lanes);
  }
}

template <int N, class T>
KIRAC_INLINE void store_packs(T* memory, const Simd<T>* packs) {
  KIRAC_UNROLL
  for (int k = 0; k < N; ++k) {
    packs[k].store(memory + k * lanes);
  }
}

} // namespace kirac
