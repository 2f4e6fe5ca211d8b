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

  friend bool operator==(const Coord&, const Coord&) = default;
};

/// Prints as XxYxZxT.
std::ostream& operator<<(std::ostream& out, const Coord& coord);

/// A site is even when x + y + z + t is.
enum class Parity : std::uint8_t { even, odd };

KIRAC_INLINE constexpr Parity opposite(Parity parity) { return parity == Parity::even ? Parity::odd : Parity::even; }

/// A site as fields index it: `x_cb` runs over the sites of one parity.
struct Site {
  Parity parity;
  int x_cb;
};

/// Maps coordinates to sites and back, on the host and in kernels.
///
/// The sites of one parity come in packs of `pack_size()`, with `x_cb = pack * pack_size() + lane`. Each bit of the
/// lane stands for a parity-preserving shift by half the lattice, along one axis or along two. The neighbours of a pack
/// are therefore one other pack, with its lanes exchanged by an XOR mask. Every lattice with even extents has three
/// such shifts, and four if all extents are multiples of 4. Packs are in lexicographic order, x fastest. With one
/// lane, as on a GPU, `x_cb` is the lexicographic index over two.
class SiteOrder {
public:
  /// Throws unless every extent is even and positive and there are fewer than 2^32 sites.
  explicit SiteOrder(const Coord& extents);

  KIRAC_INLINE const Coord& extents() const { return extents_; }

  KIRAC_INLINE std::int64_t volume() const { return std::int64_t{2} * sites_per_parity(); }

  KIRAC_INLINE int sites_per_parity() const { return packs_ << lane_bits_; }

  KIRAC_INLINE int packs_per_parity() const { return packs_; }

  /// The lanes in use: all, unless a pack has 16 and an extent is not a multiple of 4.
  KIRAC_INLINE int pack_size() const { return 1 << lane_bits_; }

  KIRAC_INLINE int pack(int x_cb) const { return x_cb >> lane_bits_; }

  KIRAC_INLINE int lane(int x_cb) const { return x_cb & (pack_size() - 1); }

  /// The extents of the part of the lattice that lane 0 covers.
  KIRAC_INLINE const Coord& cell() const { return cell_; }

  KIRAC_INLINE Site site(Coord position) const {
    const auto parity = static_cast<Parity>((position.x + position.y + position.z + position.t) & 1);
    int lane = 0;
    for (int bit = 0; bit < lane_bits_; ++bit) {
      if (position[halved_axis_[bit]] >= cell_[halved_axis_[bit]]) {
        lane |= 1 << bit;
        shift(position, bit);
      }
    }
    int pack = 0;
    KIRAC_UNROLL
    for (int mu = 3; mu >= 0; --mu) {
      const int halve = mu == checkered_axis_ ? 1 : 0;
      pack = pack * (cell_[mu] >> halve) + (position[mu] >> halve);
    }
    return {parity, (pack << lane_bits_) + lane};
  }

  KIRAC_INLINE Coord position(Site site) const {
    Coord position;
    int rest = pack(site.x_cb);
    int sum = static_cast<int>(site.parity);
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      const int halve = mu == checkered_axis_ ? 1 : 0;
      position[mu] = (rest % (cell_[mu] >> halve)) << halve;
      rest /= cell_[mu] >> halve;
      sum += position[mu];
    }
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      position[mu] += mu == checkered_axis_ ? sum & 1 : 0;
    }
    for (int bit = 0; bit < lane_bits_; ++bit) {
      if ((site.x_cb >> bit & 1) != 0) {
        shift(position, bit);
      }
    }
    return position;
  }

  /// The index of a position when x runs fastest and t slowest, as in files.
  KIRAC_INLINE std::int64_t lexicographic(const Coord& at) const {
    return at.x + extents_.x * (at.y + extents_.y * (at.z + std::int64_t{extents_.z} * at.t));
  }

private:
  KIRAC_INLINE void shift(Coord& position, int bit) const {
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      if ((shifted_axes_[bit] >> mu & 1) != 0) {
        position[mu] = (position[mu] + extents_[mu] / 2) % extents_[mu];
      }
    }
  }

  Coord extents_;
  Coord cell_;
  Coord halved_axis_;  // by lane bit: the axis along which that bit tells the two halves apart
  Coord shifted_axes_; // by lane bit: a mask of the axes that it shifts
  int lane_bits_ = 0;
  int checkered_axis_ = 0; // the first axis along which the cell is even
  int packs_ = 0;
};

} // namespace kirac
