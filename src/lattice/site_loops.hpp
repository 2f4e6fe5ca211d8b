#pragma once

// Loops over both parities of this rank's sites, for the kernels that set up and measure.

#include <kirac/lattice/lattice.hpp>

namespace kirac {

using WideRange = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;

/// The number of each lane's site in the box, with x fastest. Idle lanes repeat the others.
KIRAC_INLINE Kokkos::Array<std::int64_t, lanes> sites_of_pack(const SiteOrder& order, Parity parity, int pack) {
  const Coord first = order.position({parity, pack * order.pack_size()});
  Kokkos::Array<std::int64_t, lanes> sites;
  for (int lane = 0; lane < lanes; ++lane) {
    sites[lane] = order.box().index(lane == 0 ? first : order.in_lane(first, lane));
  }
  return sites;
}

/// Calls `body(parity, i)` for i below `count`, and hands on a reduction's value if there is one.
template <class Body>
struct BothParities {
  Body body;
  std::int64_t count;

  template <class... Value>
  KIRAC_INLINE void operator()(std::int64_t i, Value&... value) const {
    body(i < count ? Parity::even : Parity::odd, static_cast<int>(i < count ? i : i - count), value...);
  }
};

/// Calls `body(parity, x_cb)` for every site.
template <class Body>
void for_each_site(const char* label, const SiteOrder& order, const Body& body) {
  Kokkos::parallel_for(label, WideRange(0, order.box().volume()), BothParities<Body>{body, order.sites_per_parity()});
}

/// Calls `body(parity, pack)` for every pack of sites.
template <class Body>
void for_each_pack(const char* label, const SiteOrder& order, const Body& body) {
  const std::int64_t packs = order.packs_per_parity();
  Kokkos::parallel_for(label, WideRange(0, 2 * packs), BothParities<Body>{body, packs});
}

/// Calls `body(parity, pack, value)` for every pack of sites.
template <class Body, class Reducer>
void reduce_packs(const char* label, const SiteOrder& order, const Body& body, const Reducer& reducer) {
  const std::int64_t packs = order.packs_per_parity();
  Kokkos::parallel_reduce(label, WideRange(0, 2 * packs), BothParities<Body>{body, packs}, reducer);
}

} // namespace kirac
