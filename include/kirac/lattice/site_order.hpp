#pragma once

#include <kirac/lattice/box.hpp>

#include <array>

namespace kirac {

/// A site is even when x + y + z + t is.
enum class Parity : std::uint8_t { even, odd };

KIRAC_INLINE constexpr Parity opposite(Parity parity) { return parity == Parity::even ? Parity::odd : Parity::even; }

/// A site as fields index it: `x_cb` runs over this rank's sites of one parity.
struct Site {
  Parity parity;
  int x_cb;
};

/// A choice among x, y, z and t.
using Axes = std::array<bool, 4>;

/// Throws unless every extent is even and positive and there are fewer than 2^32 sites.
void check_extents(const Coord& extents);

/// Maps the positions of one rank's box to sites and back, on the host and in kernels. Positions are those of the whole
/// lattice.
///
/// The sites of one parity come in packs of `pack_size()`, with `x_cb = pack * pack_size() + lane`. Each bit of the
/// lane stands for a parity-preserving shift by half the box, along one axis or along two. The neighbours of a pack
/// are therefore one other pack, with its lanes exchanged by an XOR mask. Every box with even extents has three such
/// shifts, and four if all extents are multiples of 4.
///
/// Packs are in lexicographic order, x fastest, so with one lane `x_cb` is the lexicographic index over two. Where
/// there are halos, that holds for the interior packs. Those that may need a halo follow, axis by axis.
class SiteOrder {
public:
  /// The whole lattice. Throws as `check_extents` does.
  explicit SiteOrder(const Coord& extents) : SiteOrder(extents, {{}, extents}, {}) {}

  /// A box with even origin and extents, which has halos along some axes.
  SiteOrder(const Coord& extents, const Box& box, const Axes& halos);

  /// Of the whole lattice.
  KIRAC_INLINE const Coord& extents() const { return extents_; }

  /// This rank's part of it.
  KIRAC_INLINE const Box& box() const { return box_; }

  KIRAC_INLINE int sites_per_parity() const { return packs_ << lane_bits_; }

  KIRAC_INLINE int packs_per_parity() const { return packs_; }

  /// The leading packs, none of which has a neighbour in a halo.
  KIRAC_INLINE int interior_packs() const { return interior_packs_; }

  /// How many of them share a time coordinate.
  int interior_slice() const { return interior_.x * interior_.y * interior_.z; }

  /// The lanes in use: all, unless a pack has 16 and an extent is not a multiple of 4.
  KIRAC_INLINE int pack_size() const { return 1 << lane_bits_; }

  KIRAC_INLINE int pack(int x_cb) const { return x_cb >> lane_bits_; }

  KIRAC_INLINE int lane(int x_cb) const { return x_cb & (pack_size() - 1); }

  /// A lane bit that shifts along an axis, or 0 if all lanes have the same coordinate there.
  int lane_bit_along(int mu) const;

  /// The box must hold the position.
  KIRAC_INLINE Site site(const Coord& position) const {
    Coord at = position - box_.origin;
    const auto parity = static_cast<Parity>((at.x + at.y + at.z + at.t) & 1);
    int lane = 0;
    for (int bit = 0; bit < lane_bits_; ++bit) {
      if (2 * at[halved_axis_[bit]] >= box_.extents[halved_axis_[bit]]) {
        lane |= 1 << bit;
        shift(at, bit);
      }
    }
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      at[mu] >>= mu == checkered_axis_ ? 1 : 0;
    }
    return {parity, (pack_at(at) << lane_bits_) + lane};
  }

  KIRAC_INLINE Coord position(Site site) const {
    Coord at = place_of(pack(site.x_cb));
    const int odd = (static_cast<int>(site.parity) + at.x + at.y + at.z + at.t - at[checkered_axis_]) & 1;
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      at[mu] = mu == checkered_axis_ ? 2 * at[mu] + odd : at[mu];
    }
    return in_lane(box_.origin + at, lane(site.x_cb));
  }

  /// The position of a lane, given that of its pack's first.
  KIRAC_INLINE Coord in_lane(const Coord& first, int lane) const {
    Coord at = first - box_.origin;
    for (int bit = 0; bit < lane_bits_; ++bit) {
      if ((lane >> bit & 1) != 0) {
        shift(at, bit);
      }
    }
    return box_.origin + at;
  }

  /// The index of a position in the whole lattice when x runs fastest and t slowest, as in files.
  KIRAC_INLINE std::int64_t lexicographic(const Coord& position) const { return Box{{}, extents_}.index(position); }

private:
  // The packs of a parity form a grid. Shell -1 is its interior, and shell mu widens what comes before along mu.

  KIRAC_INLINE int packs_before(int shell) const {
    int packs = shell < 0 ? 0 : 1;
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      packs *= mu < shell ? grid_[mu] : interior_[mu];
    }
    return packs;
  }

  KIRAC_INLINE int shell_extent(int shell, int mu) const {
    return mu > shell ? interior_[mu] : grid_[mu] - (mu == shell ? interior_[mu] : 0);
  }

  KIRAC_INLINE int margin(int mu) const { return interior_[mu] < grid_[mu] ? 1 : 0; }

  KIRAC_INLINE int pack_at(const Coord& place) const {
    int shell = -1;
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      shell = place[mu] < margin(mu) || place[mu] >= margin(mu) + interior_[mu] ? mu : shell;
    }
    int pack = 0;
    KIRAC_UNROLL
    for (int mu = 3; mu >= 0; --mu) {
      const int skipped = mu > shell ? margin(mu) : (mu == shell && place[mu] > 0 ? interior_[mu] : 0);
      pack = pack * shell_extent(shell, mu) + place[mu] - skipped;
    }
    return packs_before(shell) + pack;
  }

  KIRAC_INLINE Coord place_of(int pack) const {
    int shell = pack < interior_packs_ ? -1 : 0;
    while (shell >= 0 && shell < 3 && pack >= packs_before(shell + 1)) {
      ++shell;
    }
    int rest = pack - packs_before(shell);
    Coord place;
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      const int k = rest % shell_extent(shell, mu);
      rest /= shell_extent(shell, mu);
      place[mu] = k + (mu > shell ? margin(mu) : (mu == shell && k > 0 ? interior_[mu] : 0));
    }
    return place;
  }

  KIRAC_INLINE void shift(Coord& at, int bit) const {
    KIRAC_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      if ((shifted_axes_[bit] >> mu & 1) != 0) {
        const int half = box_.extents[mu] / 2;
        at[mu] += at[mu] < half ? half : -half;
      }
    }
  }

  Coord extents_;
  Box box_;
  Coord grid_;
  Coord interior_;
  Coord halved_axis_;  // by lane bit: the axis along which that bit tells the two halves apart
  Coord shifted_axes_; // by lane bit: a mask of the axes that it shifts
  int lane_bits_ = 0;
  int checkered_axis_ = 0; // along which the grid has a pack for every second site
  int packs_ = 0;
  int interior_packs_ = 0;
};

} // namespace kirac
