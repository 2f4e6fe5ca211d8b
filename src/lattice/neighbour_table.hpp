#pragma once

#include <kirac/lattice/lattice.hpp>

#include "core/divider.hpp"

namespace kirac {

/// The neighbours of every pack, for use in kernels while their lattice lives.
///
/// Without halos, between the first and the last time slice the table repeats every two slices, apart from an offset.
/// With one lane, where it is a tenth of what a hop reads, only the first such pair is looked up, and so stays in
/// cache.
class NeighbourTable {
public:
  explicit NeighbourTable(const Lattice& lattice)
      : entries_(lattice.neighbours().data()), packs_(lattice.order().packs_per_parity()),
        slice_(lattice.ranks().has_halos() ? packs_ : lattice.order().interior_slice()),
        period_(lattice.ranks().has_halos() ? 1 : 2 * slice_) {}

  KIRAC_INLINE Neighbour operator()(Parity parity, int pack, int direction) const {
    const bool repeats = lanes == 1 && pack >= slice_ && pack < packs_ - slice_;
    const int offset = repeats ? period_.quotient(pack - slice_) * period_.value() : 0;
    return entries_[pack - offset + std::int64_t{packs_} * (direction + directions * static_cast<int>(parity))].moved(
        offset);
  }

private:
  const Neighbour* entries_;
  int packs_;
  int slice_;
  Divider period_;
};

} // namespace kirac
