#pragma once

#include <kirac/field/clover_field.hpp>

#include "field/packed_words.hpp"

namespace kirac {

/// A Hermitian 6x6 matrix as 18 pairs of reals, in stored order: four diagonal entries, the lower triangle of the first
/// three columns, and then what the compressed format leaves out.
template <class R>
struct alignas(alignof(R) > 16 ? alignof(R) : 16) ChiralBlock {
  static constexpr int compressed_pairs = 14;

  Kokkos::Array<Complex<R>, 18> pairs;

  KIRAC_INLINE R& diagonal(int i) { return i % 2 == 0 ? pairs[diagonal_pair(i)].re : pairs[diagonal_pair(i)].im; }

  /// The entry in row i and column j < i.
  KIRAC_INLINE Complex<R>& lower(int i, int j) { return pairs[lower_pair(i, j)]; }

  KIRAC_INLINE R real_diagonal(int i) const {
    return i % 2 == 0 ? pairs[diagonal_pair(i)].re : pairs[diagonal_pair(i)].im;
  }

  KIRAC_INLINE Complex<R> operator()(int i, int j) const {
    if (i == j) {
      return {real_diagonal(i), R(0)};
    }
    return j < i ? pairs[lower_pair(i, j)] : conj(pairs[lower_pair(j, i)]);
  }

  /// Fills the lower right 3x3 block of a clover term from the rest.
  KIRAC_INLINE void complete() {
    KIRAC_UNROLL
    for (int i = 1; i < 3; ++i) {
      diagonal(3 + i) = diagonal(0) + diagonal(3) - diagonal(i);
    }
    lower(4, 3) = -lower(1, 0);
    lower(5, 3) = -lower(2, 0);
    lower(5, 4) = -lower(2, 1);
  }

  /// Multiplies the six components of a spinor that have this chirality.
  template <class T>
  KIRAC_INLINE void multiply(SpinorPack<T>& spinor, int chirality) const {
    for_each_part<T>([&](Part part) {
      Kokkos::Array<Complex<PartPack<T>>, 6> in;
      KIRAC_UNROLL
      for (int i = 0; i < 6; ++i) {
        in[i] = part(spinor[6 * chirality + i]);
      }
      KIRAC_UNROLL
      for (int i = 0; i < 6; ++i) {
        Complex<PartPack<T>> product = part(real_diagonal(i)) * in[i];
        KIRAC_UNROLL
        for (int j = 0; j < 6; ++j) {
          if (j != i) {
            const auto entry = part.load_once(pairs[j < i ? lower_pair(i, j) : lower_pair(j, i)]);
            product = add_product(product, j < i ? entry : conj(entry), in[j]);
          }
        }
        part.set(spinor[6 * chirality + i], product);
      }
    });
  }

private:
  KIRAC_INLINE static constexpr int diagonal_pair(int i) { return i < 4 ? i / 2 : compressed_pairs; }

  KIRAC_INLINE static constexpr int lower_pair(int i, int j) {
    if (j >= 3) {
      return compressed_pairs + i + j - 6;
    }
    return i < 3 ? 1 + i + j : 3 * i + j - 4;
  }
};

KIRAC_INLINE ChiralBlock<double> block_in_lane(const ChiralBlock<Pack<double>>& blocks, int lane) {
  ChiralBlock<double> block;
  KIRAC_UNROLL
  for (int k = 0; k < 18; ++k) {
    block.pairs[k] = {lane_of(blocks.pairs[k].re, lane), lane_of(blocks.pairs[k].im, lane)};
  }
  return block;
}

/// A clover field as kernels see it.
template <Precision P>
class PackedClover {
public:
  using Word = typename P::Word;
  using Real = typename P::Real;
  using Block = ChiralBlock<Pack<Real>>;

  PackedClover() = default;

  explicit PackedClover(const CloverField<P>& field)
      : words_(field.values().words()), steps_(field.steps().words()), rho_(static_cast<Real>(field.rho())),
        compressed_(field.format() == CloverFormat::reals28) {}

  KIRAC_INLINE explicit operator bool() const { return words_.data != nullptr; }

  KIRAC_INLINE PackedClover operator[](Parity parity) const {
    PackedClover part = *this;
    part.words_ = words_[parity];
    part.steps_ = steps_[parity];
    return part;
  }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int pack, int share, int shares) const {
    kirac::look_ahead(ahead, words_, pack, share, shares);
  }

  /// Whether blocks are stored as they are used.
  KIRAC_INLINE bool is_plain() const { return !is_fixed_point<P> && !compressed_ && rho_ == 0; }

  /// The blocks of a plain field from a pack onwards, where they lie. Only a layout with several lanes has them whole.
  KIRAC_INLINE const Block* blocks(int pack) const {
    return reinterpret_cast<const Block*>(words_.data + words_.index(pack, 0, 0));
  }

  KIRAC_INLINE bool compressed() const { return compressed_; }

  KIRAC_INLINE Block load(int pack, int chirality) const { return load(pack, chirality, compressed_); }

  /// `compressed` is that of the field. A caller that passes a constant gets code without branches.
  KIRAC_INLINE Block load(int pack, int chirality, bool compressed) const {
    const Pack<Real> step = load_step<P>(steps_, pack, chirality);
    Block block;
    read<0, head>(block, pack, chirality, step);
    if (compressed) {
      block.complete();
    } else {
      read<head, 18 - head>(block, pack, chirality, step);
    }
    KIRAC_UNROLL
    for (int i = 0; i < 6; ++i) {
      block.diagonal(i) += Pack<Real>(rho_);
    }
    return block;
  }

  template <class R>
  KIRAC_INLINE void store(int pack, int chirality, const ChiralBlock<R>& block) const {
    const auto stored = encode_block<P>(block.pairs, steps_, pack, chirality);
    if (compressed_) {
      stored.template store<head>(of(chirality), pack, 0);
    } else {
      stored.store(of(chirality), pack, 0);
    }
  }

private:
  static constexpr int head = Block::compressed_pairs;

  KIRAC_INLINE auto of(int chirality) const { return words_.from(chirality * (words_.per_site / 2)); }

  template <int First, int Count>
  KIRAC_INLINE void read(Block& block, int pack, int chirality, const Pack<Real>& step) const {
    const auto stored = Stored<Word, Count>::template load<true>(of(chirality), pack, First);
    KIRAC_UNROLL
    for (int k = 0; k < Count; ++k) {
      block.pairs[First + k] = stored.value(k, step);
    }
  }

  Words<Word, link_chunk<P>> words_;
  Words<float, 1> steps_;
  Real rho_ = 0;
  bool compressed_ = false;
};

} // namespace kirac
