#include <kirac/lattice/site_order.hpp>

#include <kirac/core/error.hpp>

namespace kirac {
namespace {

/// A shift by an odd half changes the parity, so all such shifts are paired with one of them. Its faces then lie in
/// the middle of the grid of packs too, so one without a halo is best.
int partner_axis(const Coord& extents, const Axes& halos) {
  for (const bool halo : {false, true}) {
    for (int mu = 0; mu < 4; ++mu) {
      if (extents[mu] % 4 != 0 && halos.at(mu) == halo) {
        return mu;
      }
    }
  }
  return -1;
}

} // namespace

std::ostream& operator<<(std::ostream& out, const Coord& coord) {
  return out << coord.x << 'x' << coord.y << 'x' << coord.z << 'x' << coord.t;
}

void check_extents(const Coord& extents) {
  double volume = 1;
  for (int mu = 0; mu < 4; ++mu) {
    require(extents[mu] > 0 && extents[mu] % 2 == 0, "lattice extents must be even and positive, but are ", extents);
    volume *= extents[mu];
  }
  require(volume < 0x1p32, "the lattice ", extents, " is too large: the limit is 2^32 sites");
}

SiteOrder::SiteOrder(const Coord& extents, const Box& box, const Axes& halos)
    : extents_(extents), box_(box), grid_(box.extents) {
  check_extents(extents);
  check_extents(box.extents);
  const int partner = partner_axis(box.extents, halos);
  // Threads share out the time slices, so time is halved last.
  for (const int mu : {2, 1, 0, 3}) {
    if (mu != partner && pack_size() < lanes) {
      grid_[mu] /= 2;
      halved_axis_[lane_bits_] = mu;
      shifted_axes_[lane_bits_] = (1 << mu) | (grid_[mu] % 2 != 0 ? 1 << partner : 0);
      ++lane_bits_;
    }
  }
  while (grid_[checkered_axis_] % 2 != 0) {
    ++checkered_axis_;
  }
  grid_[checkered_axis_] /= 2;
  interior_ = grid_;
  for (int mu = 0; mu < 4; ++mu) {
    if (halos.at(mu)) {
      interior_[mu] = mu == partner && lane_bit_along(mu) != 0 ? 0 : std::max(0, grid_[mu] - 2);
    }
  }
  packs_ = packs_before(4);
  interior_packs_ = packs_before(0);
}

int SiteOrder::lane_bit_along(int mu) const {
  for (int bit = 0; bit < lane_bits_; ++bit) {
    if ((shifted_axes_[bit] >> mu & 1) != 0) {
      return 1 << bit;
    }
  }
  return 0;
}

} // namespace kirac
