#include <kirac/physics/sources.hpp>

#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

/// Unit vectors on the box of sites from `first` to `last`.
SpinorField<Double> box_source(const Lattice& lattice, const Coord& first, const Coord& last, int columns) {
  lattice.communicator().require_same("the source", join(columns, " columns from ", first, " to ", last));
  require(columns >= 1 && columns <= 12, "a source has 1 to 12 spin-colour columns, not ", columns);
  for (int mu = 0; mu < 4; ++mu) {
    require(first[mu] >= 0 && first[mu] < lattice.extents()[mu], "the source position (", first.x, ", ", first.y, ", ",
            first.z, ", ", first.t, ") is outside the ", lattice.extents(), " lattice");
  }
  SpinorField<Double> source({.lattice = lattice, .columns = columns}, "kirac::source");
  const auto values = source.accessor();
  for_each_site(
      "kirac::source", lattice.order(), KOKKOS_LAMBDA(Parity parity, int x_cb) {
        const Coord at = values.order().position({parity, x_cb});
        bool inside = true;
        for (int mu = 0; mu < 4; ++mu) {
          inside = inside && at[mu] >= first[mu] && at[mu] <= last[mu];
        }
        for (int column = 0; inside && column < columns; ++column) {
          values.data()[values.index(parity, x_cb, column / 3, column % 3, column)] = 1;
        }
      });
  return source;
}

} // namespace

SpinorField<Double> point_source(const Lattice& lattice, const Coord& position, int columns) {
  return box_source(lattice, position, position, columns);
}

SpinorField<Double> wall_source(const Lattice& lattice, int t, int columns) {
  const Coord extents = lattice.extents();
  return box_source(lattice, {0, 0, 0, t}, {extents.x - 1, extents.y - 1, extents.z - 1, t}, columns);
}

} // namespace kirac
