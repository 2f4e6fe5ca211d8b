#pragma once

#include <kirac/core/portability.hpp>

#include <cstdint>
#include <iosfwd>

namespace kirac {

/// A position or the extents of a lattice, in the order x, y, z, t.
struct Coord {
  int x = 0;
  int y = 0;
  int z = 0;
  int t = 0;

  KIRAC_INLINE int& operator[](int mu) { return mu < 2 ? (mu == 0 ? x : y) : (mu == 2 ? z : t); }

  KIRAC_INLINE int operator[](int mu) const { return mu < 2 ? (mu == 0 ? x : y) : (mu == 2 ? z : t); }

  KIRAC_INLINE friend Coord operator+(const Coord& a, const Coord& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.t + b.t};
  }

  KIRAC_INLINE friend Coord operator-(const Coord& a, const Coord& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.t - b.t};
  }

  friend bool operator==(const Coord&, const Coord&) = default;
};

/// Prints as XxYxZxT.
std::ostream& operator<<(std::ostream& out, const Coord& coord);

/// The positions from `origin` up to, but without, `origin + extents`.
struct Box {
  Coord origin;
  Coord extents;

  KIRAC_INLINE std::int64_t volume() const { return std::int64_t{extents.x} * extents.y * extents.z * extents.t; }

  KIRAC_INLINE bool holds(const Coord& position) const {
    const Coord at = position - origin;
    return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.t >= 0 && at.x < extents.x && at.y < extents.y &&
           at.z < extents.z && at.t < extents.t;
  }

  /// The number of a position when x runs fastest and t slowest, as in files.
  KIRAC_INLINE std::int64_t index(const Coord& position) const {
    const Coord at = position - origin;
    return at.x + extents.x * (at.y + extents.y * (at.z + std::int64_t{extents.z} * at.t));
  }

  KIRAC_INLINE Coord position(std::int64_t index) const {
    Coord at;
    auto rest = static_cast<std::uint32_t>(index);
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      at[mu] = static_cast<int>(rest % extents[mu]);
      rest /= extents[mu];
    }
    return origin + at;
  }

  /// The part in which coordinate mu has one value.
  Box layer(int mu, int coordinate) const {
    Box part = *this;
    part.origin[mu] = coordinate;
    part.extents[mu] = 1;
    return part;
  }
};

} // namespace kirac
