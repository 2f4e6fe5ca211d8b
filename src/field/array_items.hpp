#pragma once

// The items of each kind of field as lists of reals. `load` calls `put(k, pack)` for each real of an item, and `store`
// sets the item from `get(k)`.

#include <kirac/field/layout.hpp>

#include "field/array_map.hpp"
#include "field/packed_clover.hpp"
#include "field/packed_gauge.hpp"
#include "field/packed_spinor.hpp"

#include <numbers>

namespace kirac {

/// A real orthogonal matrix in spin.
using SpinRotation = Kokkos::Array<double, 16>;

/// From the DeGrand-Rossi basis to another, by rows.
inline SpinRotation rotation_to(GammaBasis basis) {
  constexpr double h = std::numbers::sqrt2 / 2;
  const std::array<SpinRotation, 4> all{{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                         {0, h, 0, h, -h, 0, -h, 0, 0, h, 0, -h, -h, 0, h, 0},
                                         {0, 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0},
                                         {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1}}};
  return all.at(static_cast<int>(basis));
}

class SpinorItems {
public:
  static constexpr FieldKind kind = FieldKind::spinors;
  static constexpr int reals = 24;

  SpinorItems(const SpinorField<Double>& field, GammaBasis basis)
      : even_(field, Parity::even), odd_(field, Parity::odd), inner_(field.shape().inner()),
        rotates_(basis != GammaBasis::degrand_rossi), rotation_(rotation_to(basis)) {}

  template <class Put>
  KIRAC_INLINE void load(Parity parity, int pack, int vector, const Put& put) const {
    SpinorPack<double> spinor = (parity == Parity::even ? even_ : odd_).load(pack * inner_ + vector);
    rotate<false>(spinor);
    KIRAC_UNROLL
    for (int k = 0; k < 12; ++k) {
      put(2 * k, spinor[k].re);
      put(2 * k + 1, spinor[k].im);
    }
  }

  template <class Get>
  KIRAC_INLINE void store(Parity parity, int pack, int vector, const Get& get) const {
    SpinorPack<double> spinor;
    KIRAC_UNROLL
    for (int k = 0; k < 12; ++k) {
      spinor[k] = {get(2 * k), get(2 * k + 1)};
    }
    rotate<true>(spinor);
    (parity == Parity::even ? even_ : odd_).store<true>(pack * inner_ + vector, spinor);
  }

private:
  template <bool Back>
  KIRAC_INLINE void rotate(SpinorPack<double>& spinor) const {
    if (rotates_) {
      const SpinorPack<double> in = spinor;
      KIRAC_UNROLL
      for (int k = 0; k < 12; ++k) {
        const auto term = [&](int spin) {
          return Pack<double>(rotation_[Back ? 4 * spin + k / 3 : k / 3 * 4 + spin]) * in[3 * spin + k % 3];
        };
        spinor[k] = term(0) + term(1) + term(2) + term(3);
      }
    }
  }

  PackedSpinor<Double> even_;
  PackedSpinor<Double> odd_;
  int inner_;
  bool rotates_;
  SpinRotation rotation_;
};

struct LinkItems {
  static constexpr FieldKind kind = FieldKind::links;
  static constexpr int reals = 18;

  PackedGauge links;

  template <class Put>
  KIRAC_INLINE void load(Parity parity, int pack, int mu, const Put& put) const {
    const MatrixPack<double> u = links.link({parity, pack}, mu);
    KIRAC_UNROLL
    for (int k = 0; k < 9; ++k) {
      put(2 * k, u.entries[k].re);
      put(2 * k + 1, u.entries[k].im);
    }
  }

  template <class Get>
  KIRAC_INLINE void store(Parity parity, int pack, int mu, const Get& get) const {
    links.store<true>(parity, pack, mu, MatrixPack<double>::from([&](int i, int j) {
                        return ComplexPack<double>{get(6 * i + 2 * j), get(6 * i + 2 * j + 1)};
                      }));
  }
};

/// Real 36 b + 6 i + j is as `clover_place` in array_map.cpp describes it.
struct CloverItems {
  static constexpr FieldKind kind = FieldKind::clover;
  static constexpr int reals = clover_reals;

  PackedClover<Double> clover;

  template <class Put>
  KIRAC_INLINE void load(Parity parity, int pack, int /*vector*/, const Put& put) const {
    for (int chirality = 0; chirality < 2; ++chirality) {
      const auto block = clover[parity].load(pack, chirality);
      KIRAC_UNROLL
      for (int k = 0; k < 36; ++k) {
        put(36 * chirality + k, k % 6 <= k / 6 ? block(k / 6, k % 6).re : block(k % 6, k / 6).im);
      }
    }
  }

  template <class Get>
  KIRAC_INLINE void store(Parity parity, int pack, int /*vector*/, const Get& get) const {
    for (int chirality = 0; chirality < 2; ++chirality) {
      ChiralBlock<Pack<double>> block;
      KIRAC_UNROLL
      for (int k = 0; k < 36; ++k) {
        const int i = k / 6;
        const int j = k % 6;
        (i == j ? block.diagonal(i) : (j < i ? block.lower(i, j).re : block.lower(j, i).im)) = get(36 * chirality + k);
      }
      clover[parity].store(pack, chirality, block);
    }
  }
};

} // namespace kirac
