#pragma once

#include <kirac/core/colour.hpp>
#include <kirac/field/storage.hpp>
#include <kirac/lattice/lattice.hpp>

namespace kirac {

inline constexpr int gauge_chunk = chunk_words<double>(2);

/// Reads and writes the links of a `GaugeField` in kernels. It does not keep the field alive.
class GaugeAccessor {
public:
  GaugeAccessor(const SiteOrder& order, Words<double, gauge_chunk> words) : order_(order), words_(words) {}

  KIRAC_INLINE const SiteOrder& order() const { return order_; }

  /// U_mu(x), which joins x to x + mu.
  KIRAC_INLINE ColourMatrix<double> load(Site x, int mu) const {
    return ColourMatrix<double>::from([&](int row, int column) {
      return Complex<double>{word(x, mu, 6 * row + 2 * column), word(x, mu, 6 * row + 2 * column + 1)};
    });
  }

  KIRAC_INLINE void store(Site x, int mu, const ColourMatrix<double>& link) const {
    KIRAC_UNROLL
    for (int k = 0; k < 9; ++k) {
      word(x, mu, 2 * k) = link.entries[k].re;
      word(x, mu, 2 * k + 1) = link.entries[k].im;
    }
  }

private:
  KIRAC_INLINE double& word(Site x, int mu, int k) const {
    return words_.data[words_.index(x.parity, order_.pack(x.x_cb), order_.lane(x.x_cb), 18 * mu + k)];
  }

  SiteOrder order_;
  Words<double, gauge_chunk> words_;
};

/// Four complex 3x3 matrices for each site, in double precision, with no boundary phases. They need not be in SU(3).
/// Like a View it is a handle: copies share the values. Operators take a copy of their own, as a `LinkField`.
class GaugeField {
public:
  static constexpr double bytes_per_site = 4 * sizeof(ColourMatrix<double>);

  /// The unit field, unless the caller will set every link.
  explicit GaugeField(const Lattice& lattice, Contents contents = Contents::defined);

  const Lattice& lattice() const { return lattice_; }

  const Storage<double, gauge_chunk>& values() const { return values_; }

  GaugeAccessor accessor() const { return {lattice_.order(), values_.words()}; }

private:
  Lattice lattice_;
  Storage<double, gauge_chunk> values_;
};

/// A new field with the same links.
GaugeField copy_of(const GaugeField& gauge);

/// The field repeated periodically to fill a larger lattice, whose extents must be multiples of its own. It lies whole
/// on each rank, or is split among the same ranks.
GaugeField tile(const GaugeField& gauge, const Lattice& lattice);

inline GaugeField tile(const GaugeField& gauge, const Coord& extents) {
  return tile(gauge, Lattice(extents, {gauge.lattice().communicator()}));
}

} // namespace kirac
