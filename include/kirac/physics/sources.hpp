#pragma once

#include <kirac/field/spinor_field.hpp>

// Sources are 4-d fields with one column for each right-hand side. Column `3 * spin + colour` is 1 in that component.

namespace kirac {

/// The first `columns` unit vectors at one site. Throws if the site is outside the lattice.
SpinorField<Double> point_source(const Lattice& lattice, const Coord& position, int columns = 12);

/// The first `columns` unit vectors on every site of time slice t.
SpinorField<Double> wall_source(const Lattice& lattice, int t, int columns = 12);

/// A wall source with a factor (+-1 +-i) / sqrt(2) for each site, which all columns share. It depends only on the seed
/// and the position.
SpinorField<Double> z2_source(const Lattice& lattice, int t, std::uint64_t seed, int columns = 12);

} // namespace kirac
