#pragma once

#include <kirac/lattice/lattice.hpp>

#include <optional>
#include <vector>

namespace kirac {

/// The largest Ls, and the largest number of columns in a batch.
inline constexpr int max_inner_extent = 192;

/// What a spinor field covers. Every 4-d site holds `inner()` vectors: the `ls` slices of a domain-wall field, or the
/// `columns` of a batch of 4-d fields. At least one of the two is 1.
struct Shape {
  Lattice lattice;
  int ls = 1;
  int columns = 1;
  std::optional<Parity> parity = std::nullopt; ///< both if empty

  int inner() const { return ls * columns; }

  /// The packs of one parity times `inner()`.
  int items() const { return lattice.order().packs_per_parity() * inner(); }

  std::vector<Parity> parities() const {
    return parity ? std::vector{*parity} : std::vector{Parity::even, Parity::odd};
  }

  /// The number of this rank's sites times `inner()`.
  std::int64_t vectors() const { return lattice.box().volume() / (parity ? 2 : 1) * inner(); }

  Shape on(std::optional<Parity> other) const { return {lattice, ls, columns, other}; }

  /// Collective. Throws unless a field can have this shape, and all ranks have the same.
  const Shape& checked() const;

  friend bool operator==(const Shape&, const Shape&) = default;
};

std::ostream& operator<<(std::ostream& out, const Shape& shape);

/// Throws unless a domain-wall action can have this Ls.
void require_ls(int ls);

/// Throws an error that names the field and both shapes unless they are equal.
void require_shape(const char* field, const Shape& actual, const Shape& expected);

} // namespace kirac
