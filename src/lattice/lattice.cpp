#include <kirac/lattice/lattice.hpp>

#include <kirac/core/memory.hpp>

#include "lattice/halo.hpp"
#include "lattice/site_loops.hpp"

namespace kirac {
namespace {

Lattice::Neighbours find_neighbours(const Communicator& ranks, const SiteOrder& order) {
  const auto table = detail::allocate_parts<Lattice::Neighbours>(ranks, "kirac::neighbours", 2 * directions,
                                                                 order.packs_per_parity(), directions, 2);
  for_each_pack(
      "kirac::find_neighbours", order, KOKKOS_LAMBDA(Parity parity, int pack) {
        const Box box = order.box();
        const Coord first = order.position({parity, pack * order.pack_size()});
        Kokkos::Array<unsigned, directions> crossing{};
        for (int lane = 0; lane < order.pack_size(); ++lane) {
          const Coord at = order.in_lane(first, lane) - box.origin;
          for (int mu = 0; mu < 4; ++mu) {
            crossing[2 * mu] |= (at[mu] == box.extents[mu] - 1 ? 1U : 0U) << lane;
            crossing[2 * mu + 1] |= (at[mu] == 0 ? 1U : 0U) << lane;
          }
        }
        const Coord start = first - box.origin;
        for (int direction = 0; direction < directions; ++direction) {
          const int mu = direction / 2;
          const int extent = box.extents[mu];
          Coord end = start;
          end[mu] = (start[mu] + (direction % 2 == 0 ? 1 : extent - 1)) % extent;
          const int x_cb = order.site(box.origin + end).x_cb;
          table(pack, direction, static_cast<int>(parity)) =
              Neighbour(order.pack(x_cb), crossing[direction], order.lane(x_cb));
        }
      });
  return table;
}

} // namespace

Lattice::Lattice(const Coord& extents, const Ranks& ranks)
    : ranks_(std::make_shared<RankGrid>(extents, ranks)),
      order_(extents, ranks_->box(communicator().rank()), ranks_->halos()),
      neighbours_(find_neighbours(communicator(), order_)),
      halo_(ranks_->has_halos() ? std::make_shared<Halo>(*ranks_, order_, neighbours_) : nullptr) {}

std::ostream& operator<<(std::ostream& out, const Lattice& lattice) {
  out << lattice.extents();
  return lattice.ranks().has_halos() ? out << " on " << lattice.ranks().grid() << " ranks" : out;
}

} // namespace kirac
