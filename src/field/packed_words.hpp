#pragma once

// Loads and stores of whole packs: the one place where kernels meet the storage formats.

#include <kirac/field/storage.hpp>

#include "core/fixed_point.hpp"
#include "core/lookahead.hpp"

namespace kirac {

/// Complex numbers of one item as they are stored. In 16-bit they are in units of the step.
template <class Word, int Count>
class Stored {
public:
  static constexpr bool fixed = std::same_as<Word, std::int16_t>;
  using Real = std::conditional_t<fixed, float, Word>;

  /// Numbers `first` to `first + Count` of an item. Both are whole chunks. `Once` says that no other thread will
  /// want them soon.
  template <bool Once = false, int N>
  KIRAC_INLINE static Stored load(const Words<Word, N>& words, int item, int first) {
    static_assert(2 * Count % N == 0);
    Stored stored;
    KIRAC_UNROLL
    for (int word = 0; word < 2 * Count; word += N) {
      load_packs<N / words_per_unit, Once>(&stored.units_[word / words_per_unit],
                                           address(words, item, 2 * first + word));
    }
    return stored;
  }

  /// The first numbers of an item: a copy in registers, or with several lanes the numbers where they lie.
  template <int N>
  KIRAC_INLINE static decltype(auto) at(const Words<Word, N>& words, int item) {
    if constexpr (lanes > 1) {
      return *reinterpret_cast<const Stored*>(address(words, item, 0));
    } else {
      return load(words, item, 0);
    }
  }

  /// Stores the first `Leading` numbers as numbers `first` onwards.
  template <int Leading = Count, bool PastCache = false, int N>
  KIRAC_INLINE void store(const Words<Word, N>& words, int item, int first) const {
    static_assert(2 * Leading % N == 0);
    KIRAC_UNROLL
    for (int word = 0; word < 2 * Leading; word += N) {
      store_packs<N / words_per_unit, PastCache>(address(words, item, 2 * first + word),
                                                 &units_[word / words_per_unit]);
    }
  }

  KIRAC_INLINE ComplexPack<Real> operator[](int k) const {
    if constexpr (fixed) {
      return {unpack(units_[k], 0), unpack(units_[k], 1)};
    } else {
      return {units_[2 * k], units_[2 * k + 1]};
    }
  }

  /// Number k as a value; only 16-bit has a step.
  KIRAC_INLINE ComplexPack<Real> value(int k, const Pack<Real>& step) const {
    return fixed ? step * (*this)[k] : (*this)[k];
  }

  KIRAC_INLINE void set(int k, const ComplexPack<Real>& z, const Pack<Real>& per_step) {
    if constexpr (fixed) {
      units_[k] = pack_pair(z, per_step);
    } else {
      units_[2 * k] = z.re;
      units_[2 * k + 1] = z.im;
    }
  }

  /// (*this)[a] + sign * i^power * (*this)[b], for a sign of 1 or -1.
  KIRAC_INLINE ComplexPack<Real> combine(int a, int sign, int power, int b) const {
    if constexpr (fixed) {
      const int swap = power & 1;
      const int turned = (power & 2) != 0 ? -sign : sign;
      return {unpack_sum(units_[a], 0, swap != 0 ? -turned : turned, units_[b], swap),
              unpack_sum(units_[a], 1, turned, units_[b], 1 - swap)};
    } else {
      return (*this)[a] + broadcast<Real>(sign) * times_i((*this)[b], power);
    }
  }

  /// Lane l becomes lane `l ^ mask` of another item, or of this one. The mask is not 0.
  KIRAC_STAGE void set_exchanged(const Stored& other, int mask) { exchange_lanes(units_, other.units_, mask); }

private:
  static constexpr int words_per_unit = fixed ? 2 : 1;
  using Unit = std::conditional_t<fixed, std::int32_t, Word>;

  template <int N>
  KIRAC_INLINE static Unit* address(const Words<Word, N>& words, int item, int word) {
    return reinterpret_cast<Unit*>(words.data + words.index(item, 0, word));
  }

  Kokkos::Array<Pack<Unit>, 2 * Count / words_per_unit> units_;
};

/// Step number `block` of an item in 16-bit, and 1 in the other precisions.
template <Precision P>
KIRAC_INLINE Pack<typename P::Real> load_step(const Words<float, 1>& steps, int item, int block) {
  Pack<typename P::Real> step(1); // NOLINT(misc-const-correctness)
  if constexpr (is_fixed_point<P>) {
    load_packs<1>(&step, steps.data + steps.index(item, 0, block));
  }
  return step;
}

/// Converts values that share a step in 16-bit to their stored form, and stores that step.
template <Precision P, class R, std::size_t Count>
KIRAC_INLINE auto encode_block(const Kokkos::Array<Complex<R>, Count>& values, const Words<float, 1>& steps, int item,
                               int block) {
  using Real = typename P::Real;
  Kokkos::Array<ComplexPack<Real>, Count> rounded;
  KIRAC_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    rounded[k] = convert<Real>(values[k]);
  }
  Pack<Real> per_step(1); // NOLINT(misc-const-correctness)
  if constexpr (is_fixed_point<P>) {
    const Pack<float> step = step_for(rounded);
    store_packs<1>(steps.data + steps.index(item, 0, block), &step);
    per_step = per_step / step;
  }
  Stored<typename P::Word, Count> stored;
  KIRAC_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    stored.set(k, rounded[k], per_step);
  }
  return stored;
}

/// Starts to bring the first `Count` words of an item into a GPU's L2 cache.
template <int Count, class Word, int N>
KIRAC_INLINE void prefetch([[maybe_unused]] const Words<Word, N>& words, [[maybe_unused]] int item) {
#ifdef __CUDA_ARCH__
  KIRAC_UNROLL
  for (int word = 0; word < Count; word += N) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(words.data + words.index(item, 0, word)));
  }
#endif
}

/// Notes an item for a CPU to prefetch, or one of several shares of it.
template <class Word, int N>
KIRAC_INLINE void look_ahead(Lookahead& ahead, const Words<Word, N>& words, int item, int share = 0, int shares = 1) {
  ahead.add(words.data + words.index(item, 0, 0), words.per_site * lanes * sizeof(Word), share, shares);
}

} // namespace kirac
