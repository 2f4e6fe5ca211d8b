#include <kirac/lattice/site_order.hpp>

#include <kirac/core/error.hpp>

namespace kirac {

std::ostream& operator<<(std::ostream& out, const Coord& coord) {
  return out << coord.x << 'x' << coord.y << 'x' << coord.z << 'x' << coord.t;
}

SiteOrder::SiteOrder(const Coord& extents) : extents_(extents), cell_(extents) {
  double volume = 1;
  for (int mu = 0; mu < 4; ++mu) {
    require(extents[mu] > 0 && extents[mu] % 2 == 0, "lattice extents must be even and positive, but are ", extents);
    volume *= extents[mu];
  }
  require(volume < 0x1p32, "the lattice ", extents, " is too large: the limit is 2^32 sites");

  // A shift by an odd half changes the parity, so it is paired with the first other such shift.
  const auto has_odd_half = [&](int mu) { return extents[mu] % 4 != 0; };
  int partner = 0;
  while (partner < 4 && !has_odd_half(partner)) {
    ++partner;
  }
  // Threads share out the time slices, so time is halved last.
  for (const int mu : {2, 1, 0, 3}) {
    if (mu != partner && pack_size() < lanes) {
      cell_[mu] /= 2;
      halved_axis_[lane_bits_] = mu;
      shifted_axes_[lane_bits_] = (1 << mu) | (has_odd_half(mu) ? 1 << partner : 0);
      ++lane_bits_;
    }
  }
  while (cell_[checkered_axis_] % 2 != 0) {
    ++checkered_axis_;
  }
  packs_ = static_cast<int>(volume / 2) >> lane_bits_;
}

} // namespace kirac
