#include <kirac/lattice/lattice.hpp>

#include <kirac/core/memory.hpp>

#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

using Table = Kokkos::View<Neighbour***, Kokkos::LayoutLeft>;

Table find_neighbours(const SiteOrder& order) {
  const auto table =
      detail::allocate_parts<Table>("kirac::neighbours", 2 * directions, order.packs_per_parity(), directions, 2);
  for_each_pack(
      "kirac::find_neighbours", order, KOKKOS_LAMBDA(Parity parity, int pack) {
        const int first = pack * order.pack_size();
        Kokkos::Array<unsigned, directions> crossing{};
        for (int lane = 0; lane < order.pack_size(); ++lane) {
          const Coord at = order.position({parity, first + lane});
          for (int mu = 0; mu < 4; ++mu) {
            crossing[2 * mu] |= (at[mu] == order.extents()[mu] - 1 ? 1U : 0U) << lane;
            crossing[2 * mu + 1] |= (at[mu] == 0 ? 1U : 0U) << lane;
          }
        }
        const Coord start = order.position({parity, first});
        for (int direction = 0; direction < directions; ++direction) {
          const int mu = direction / 2;
          const int extent = order.extents()[mu];
          Coord end = start;
          end[mu] = (start[mu] + (direction % 2 == 0 ? 1 : extent - 1)) % extent;
          const int x_cb = order.site(end).x_cb;
          table(pack, direction, static_cast<int>(parity)) =
              Neighbour(order.pack(x_cb), crossing[direction], order.lane(x_cb));
        }
      });
  return table;
}

} // namespace

Lattice::Lattice(const Coord& extents) : order_(extents), neighbours_(find_neighbours(order_)) {}

} // namespace kirac
