#pragma once

#include <kirac/field/gauge_field.hpp>

#include "field/packed_words.hpp"
#include "lattice/neighbour_table.hpp"

namespace kirac {

/// A place that a walk from a pack of sites has reached. The walk of lane l is now at lane `l ^ exchange`.
struct Place {
  Parity parity;
  int pack;
  int exchange = 0;
};

/// A gauge field as kernels see it: in packs, and along paths.
class PackedGauge {
public:
  explicit PackedGauge(const GaugeField& gauge) : words_(gauge.values().words()), neighbours_(gauge.lattice()) {}

  KIRAC_INLINE Place step(const Place& from, int direction) const {
    const Neighbour next = neighbours_(from.parity, from.pack, direction);
    return {opposite(from.parity), next.pack(), from.exchange ^ next.exchange()};
  }

  /// U_mu(x)
  KIRAC_INLINE MatrixPack<double> link(const Place& x, int mu) const {
    const auto stored = Stored<double, 9>::load(words_[x.parity].from(18 * mu), x.pack, 0);
    if (lanes == 1 || x.exchange == 0) {
      return MatrixPack<double>::from([&](int i, int j) { return stored[3 * i + j]; });
    }
    return MatrixPack<double>::from([&](int i, int j) { return exchange_lanes(stored[3 * i + j], x.exchange); });
  }

  KIRAC_INLINE void store(Parity parity, int pack, int mu, const MatrixPack<double>& link) const {
    encode_block<Double>(link.entries, {}, pack, 0).store(words_[parity].from(18 * mu), pack, 0);
  }

  /// The product of the links along a path that starts at x.
  template <std::size_t Length>
  KIRAC_INLINE MatrixPack<double> transport(Place x, const Kokkos::Array<int, Length>& path) const {
    MatrixPack<double> product = cross(x, path[0]);
    for (std::size_t k = 1; k < Length; ++k) {
      product = product * cross(x, path[k]);
    }
    return product;
  }

private:
  /// Moves x one step, and returns the matrix that carries colour from its new place to its old.
  KIRAC_INLINE MatrixPack<double> cross(Place& x, int direction) const {
    const Place start = x;
    x = step(x, direction);
    const MatrixPack<double> u = link(direction % 2 == 0 ? start : x, direction / 2);
    return direction % 2 == 0 ? u : adjoint(u);
  }

  Words<double, gauge_chunk> words_;
  NeighbourTable neighbours_;
};

} // namespace kirac
