#pragma once

#include <kirac/field/link_field.hpp>

#include "field/link_codec.hpp"
#include "field/packed_words.hpp"

namespace kirac {

/// The complex numbers that a link takes up, with 18 reals padded to whole chunks.
template <Precision P>
KIRAC_INLINE constexpr int link_length(LinkFormat format) {
  return format == LinkFormat::reals18 && link_chunk<P> == 4 ? 10 : static_cast<int>(format) / 2;
}

/// A link field as kernels see it. Direction 2 mu holds U_mu(x), and 2 mu + 1 holds U_mu(x - mu).
template <Precision P>
class PackedLinks {
public:
  using Real = typename P::Real;

  explicit PackedLinks(const LinkField<P>& links)
      : words_(links.values().words()), step_(links.step()), format_(links.format()) {}

  KIRAC_INLINE LinkFormat format() const { return format_; }

  KIRAC_INLINE PackedLinks operator[](Parity parity) const {
    PackedLinks part = *this;
    part.words_ = words_[parity];
    return part;
  }

  /// `format` is that of the field. A caller that passes a constant gets code without branches.
  KIRAC_INLINE MatrixPack<Real> load(int pack, int direction, LinkFormat format) const {
    const int start = direction * link_length<P>(format);
    MatrixPack<Real> u;
    read<4>(u, pack, start, 0);
    if (format == LinkFormat::reals8) {
      from_parameters(u, {u.entries[0], u.entries[1], u.entries[2], u.entries[3]});
    } else {
      read<2>(u, pack, start, 4);
    }
    if (format == LinkFormat::reals18) {
      read<last_part>(u, pack, start, 6);
    } else {
      complete_third_row(u);
    }
    return u;
  }

  /// Sets u to `factor` times a link of a field in the format of two rows, with few registers.
  KIRAC_INLINE void load_two_rows(MatrixPack<Real>& u, int pack, int direction, const Pack<Real>& factor) const {
    const auto& stored = Stored<typename P::Word, 6>::at(words_.from(12 * direction), pack);
    const Pack<Real> step = broadcast<Real>(step_);
    for_each_part<Real>([&](Part part) {
      ColourMatrix<PartPack<Real>> rows;
      KIRAC_UNROLL
      for (int k = 0; k < 6; ++k) {
        rows.entries[k] = part(k < 3 ? factor * stored.value(k, step) : stored.value(k, step));
      }
      complete_third_row(rows); // which takes the factor from the first
      KIRAC_UNROLL
      for (int k = 0; k < 9; ++k) {
        part.set(u.entries[k], k / 3 == 1 ? part(factor) * rows.entries[k] : rows.entries[k]);
      }
    });
  }

  KIRAC_INLINE void prefetch(int pack, int direction) const {
    const auto words = words_.from(2 * direction * link_length<P>(format_));
    kirac::prefetch<8>(words, pack);
    if (format_ != LinkFormat::reals8) {
      kirac::prefetch<4>(words.from(8), pack);
    }
  }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int pack, int share, int shares) const {
    kirac::look_ahead(ahead, words_, pack, share, shares);
  }

  KIRAC_INLINE void store(int pack, int direction, MatrixPack<double> u) const {
    const int start = direction * link_length<P>(format_);
    if (format_ == LinkFormat::reals8) {
      const auto parameters = to_parameters(u);
      KIRAC_UNROLL
      for (int k = 0; k < 4; ++k) {
        u.entries[k] = parameters[k];
      }
    } else {
      write<2>(u, pack, start, 4);
    }
    write<4>(u, pack, start, 0);
    if (format_ == LinkFormat::reals18) {
      write<last_part>(u, pack, start, 6);
    }
  }

private:
  static constexpr int last_part = link_length<P>(LinkFormat::reals18) - 6;

  template <int Count>
  KIRAC_INLINE void read(MatrixPack<Real>& u, int pack, int start, int first) const {
    const auto stored = Stored<typename P::Word, Count>::template load<true>(words_.from(2 * start), pack, first);
    KIRAC_UNROLL
    for (int k = 0; k < Count; ++k) {
      if (first + k < 9) {
        u.entries[first + k] = stored.value(k, broadcast<Real>(step_));
      }
    }
  }

  template <int Count>
  KIRAC_INLINE void write(const MatrixPack<double>& u, int pack, int start, int first) const {
    Stored<typename P::Word, Count> stored;
    KIRAC_UNROLL
    for (int k = 0; k < Count; ++k) {
      stored.set(k, convert<Real>(u.entries[first + k < 9 ? first + k : 0]), broadcast<Real>(1 / step_));
    }
    stored.store(words_.from(2 * start), pack, first);
  }

  Words<typename P::Word, link_chunk<P>> words_;
  float step_;
  LinkFormat format_;
};

} // namespace kirac
