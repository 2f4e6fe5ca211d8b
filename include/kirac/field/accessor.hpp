#pragma once

#include <kirac/core/complex.hpp>
#include <kirac/field/storage.hpp>

namespace kirac {

/// The chunk of a spinor field: FLOAT2 for double, FLOAT4 for single and FLOAT8 for 16-bit, 16 bytes in each case.
template <Precision P>
inline constexpr int spinor_chunk = chunk_words<typename P::Word>(16 / sizeof(typename P::Word));

/// Reads and writes a colour-spinor field in the caller's own kernels. Capture it by value; it does not keep the field
/// alive. `vector` is the fifth-dimension slice or the column. On a field of one parity, `parity` is ignored.
template <Precision P, int Spins = 4, int Colours = 3>
class Accessor {
public:
  using Word = typename P::Word;
  using Real = typename P::Real;
  using Values = Kokkos::Array<Complex<Real>, std::size_t{Spins} * Colours>;

  Accessor(const SiteOrder& order, int vectors, Words<Word, spinor_chunk<P>> words, Words<float, 1> steps)
      : order_(order), vectors_(vectors), words_(words), steps_(steps) {}

  KIRAC_INLINE const SiteOrder& order() const { return order_; }

  KIRAC_INLINE int vectors() const { return vectors_; }

  KIRAC_INLINE Word* data() const { return words_.data; }

  /// The distance, in chunks, between two consecutive chunks of a site.
  KIRAC_INLINE std::int64_t stride() const { return words_.stride; }

  /// The distance, in words, from the even sites to the odd.
  KIRAC_INLINE std::int64_t parity_offset() const { return words_.parity_offset; }

  /// Where in `data()` the real (`part` 0) or imaginary (`part` 1) part of a component lies.
  KIRAC_INLINE std::int64_t index(Parity parity, int x_cb, int spin, int colour, int vector, int part = 0) const {
    return words_.index(parity, item(x_cb, vector), order_.lane(x_cb), 2 * (spin * Colours + colour) + part);
  }

  KIRAC_INLINE Complex<Real> operator()(Parity parity, int x_cb, int spin, int colour, int vector = 0) const {
    const Complex<Real> stored{static_cast<Real>(data()[index(parity, x_cb, spin, colour, vector, 0)]),
                               static_cast<Real>(data()[index(parity, x_cb, spin, colour, vector, 1)])};
    if constexpr (is_fixed_point<P>) {
      return step(parity, x_cb, vector) * stored;
    } else {
      return stored;
    }
  }

  /// All components of a site, colour fastest.
  KIRAC_INLINE Values load(Parity parity, int x_cb, int vector = 0) const {
    return load_spins<Spins>(parity, x_cb, 0, vector);
  }

  /// The upper (`chirality` 0, gamma_5 = +1) or lower (`chirality` 1) half of the spins.
  KIRAC_INLINE auto load_chiral(Parity parity, int x_cb, int chirality, int vector = 0) const
    requires(Spins % 2 == 0)
  {
    return load_spins<Spins / 2>(parity, x_cb, chirality * (Spins / 2), vector);
  }

  /// Sites are stored whole, because in 16-bit their components share a step.
  KIRAC_INLINE void store(Parity parity, int x_cb, int vector, const Values& values) const {
    Real size = 1; // NOLINT(misc-const-correctness)
    if constexpr (is_fixed_point<P>) {
      Real bound = Half::smallest_block;
      for (int k = 0; k < 2 * Spins * Colours; ++k) {
        const Real value = Kokkos::abs(k % 2 == 0 ? values[k / 2].re : values[k / 2].im);
        bound = value > bound || Kokkos::isnan(value) ? value : bound;
      }
      step(parity, x_cb, vector) = size = bound * (1 / Half::limit);
    }
    KIRAC_UNROLL
    for (int k = 0; k < Spins * Colours; ++k) {
      data()[index(parity, x_cb, k / Colours, k % Colours, vector, 0)] = to_word(values[k].re, size);
      data()[index(parity, x_cb, k / Colours, k % Colours, vector, 1)] = to_word(values[k].im, size);
    }
  }

private:
  KIRAC_INLINE int item(int x_cb, int vector) const { return order_.pack(x_cb) * vectors_ + vector; }

  KIRAC_INLINE float& step(Parity parity, int x_cb, int vector) const {
    return steps_.data[steps_.index(parity, item(x_cb, vector), order_.lane(x_cb), 0)];
  }

  KIRAC_INLINE static Word to_word(Real value, Real size) {
    if constexpr (is_fixed_point<P>) {
      return Kokkos::isfinite(size) ? static_cast<Word>(Kokkos::round(value / size)) : Word{0};
    } else {
      return value;
    }
  }

  template <int Count>
  KIRAC_INLINE auto load_spins(Parity parity, int x_cb, int first, int vector) const {
    Kokkos::Array<Complex<Real>, std::size_t{Count} * Colours> values;
    KIRAC_UNROLL
    for (int k = 0; k < Count * Colours; ++k) {
      values[k] = (*this)(parity, x_cb, first + k / Colours, k % Colours, vector);
    }
    return values;
  }

  SiteOrder order_;
  int vectors_;
  Words<Word, spinor_chunk<P>> words_;
  Words<float, 1> steps_;
};

} // namespace kirac
