#pragma once

#include <kirac/field/spinor_field.hpp>

#include "field/packed_words.hpp"

namespace kirac {

/// One parity of a spinor field as kernels see it: by items, in packs.
template <Precision P>
class PackedSpinor {
public:
  using Word = typename P::Word;
  using Real = typename P::Real;

  PackedSpinor() = default;

  PackedSpinor(const SpinorField<P>& field, Parity parity)
      : words_(field.values().words()[parity]), steps_(field.steps().words()[parity]) {}

  KIRAC_INLINE explicit operator bool() const { return words_.data != nullptr; }

  KIRAC_INLINE decltype(auto) stored(int item) const { return Stored<Word, 12>::at(words(), item); }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int item) const { kirac::look_ahead(ahead, words(), item); }

  KIRAC_INLINE Pack<Real> step(int item) const { return load_step<P>(steps(), item, 0); }

  /// Components `first` to `first + Count`, as T.
  template <class T = Real, int Count = 12>
  KIRAC_INLINE Kokkos::Array<ComplexPack<T>, Count> load(int item, int first = 0) const {
    const auto part = Stored<Word, Count>::load(words(), item, first);
    const Pack<Real> size = step(item);
    Kokkos::Array<ComplexPack<T>, Count> values;
    KIRAC_UNROLL
    for (int k = 0; k < Count; ++k) {
      values[k] = convert<T>(part.value(k, size));
    }
    return values;
  }

  template <bool PastCache = false, class R, std::size_t Count>
  KIRAC_INLINE void store(int item, const Kokkos::Array<Complex<R>, Count>& values, int first = 0) const {
    static_assert(Count == 12 || !is_fixed_point<P>, "a 16-bit site is stored whole");
    encode_block<P>(values, steps(), item, 0).template store<Count, PastCache>(words(), item, first);
  }

private:
  // These two tell the compiler the size of a site.
  KIRAC_INLINE Words<Word, spinor_chunk<P>> words() const { return {words_.data, words_.stride, 0, 24}; }

  KIRAC_INLINE Words<float, 1> steps() const { return {steps_.data, steps_.stride, 0, 1}; }

  Words<Word, spinor_chunk<P>> words_;
  Words<float, 1> steps_;
};

} // namespace kirac
