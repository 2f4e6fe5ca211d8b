#include "lattice/halo.hpp"

#include <kirac/core/memory.hpp>

namespace kirac {
namespace {

/// Numbers the hops in one direction that leave the box from one parity.
struct NumberHops {
  Lattice::Neighbours neighbours;
  Kokkos::View<Halo::Slot***, Kokkos::LayoutLeft> slots;
  Kokkos::View<Halo::Parcel**, Kokkos::LayoutLeft> parcels;
  int interior_packs;
  int parity;
  int direction;
  int fold;
  int first_row;
  int first_parcel;

  KIRAC_INLINE void operator()(int pack, int& count, bool last_pass) const {
    // Every rank has the same table, so it also tells which of the next rank's packs sends.
    const Neighbour hop = neighbours(pack, direction, parity);
    if (hop.crossing() != 0 && last_pass) {
      const Halo::Slot slot(first_row + count * (fold != 0 ? 1 : 2), hop.crossing(), fold);
      slots(direction, pack - interior_packs, parity) = slot;
      parcels(first_parcel + count, 1 - parity) = {hop.pack(), direction ^ 1, slot};
    }
    count += hop.crossing() != 0 ? 1 : 0;
  }
};

} // namespace

Halo::Halo(const RankGrid& ranks, const SiteOrder& order, const Lattice::Neighbours& neighbours) : mailbox_(ranks) {
  std::array<int, directions + 1> first_parcel{};
  for (int direction = 0; direction < directions; ++direction) {
    const int mu = direction / 2;
    const auto rows =
        static_cast<int>(ranks.halos().at(mu) ? order.box().layer(mu, 0).volume() / order.pack_size() : 0);
    rows_.at(direction) = rows;
    first_parcel.at(direction + 1) = first_parcel.at(direction) + (order.lane_bit_along(mu) != 0 ? rows : rows / 2);
  }
  const int interior = order.interior_packs();
  const Communicator& all = ranks.communicator();
  slots_ =
      detail::allocate<decltype(slots_)>(all, "kirac::halo::slots", directions, order.packs_per_parity() - interior, 2);
  parcels_ = detail::allocate<decltype(parcels_)>(all, "kirac::halo::parcels", first_parcel.back(), 2);

  int first_row = 0;
  for (int direction = 0; direction < directions; first_row += static_cast<int>(rows_.at(direction++))) {
    for (int parity = 0; parity < 2 && rows_.at(direction) > 0; ++parity) {
      Kokkos::parallel_scan("kirac::halo::number_hops",
                            Kokkos::RangePolicy<Kokkos::IndexType<int>>(interior, order.packs_per_parity()),
                            NumberHops{neighbours, slots_, parcels_, interior, parity, direction,
                                       order.lane_bit_along(direction / 2), first_row, first_parcel.at(direction)});
    }
  }
}

Mailbox::Sizes Halo::sizes(std::size_t row_bytes) const {
  Mailbox::Sizes bytes = rows_;
  for (std::size_t& size : bytes) {
    size *= row_bytes;
  }
  return bytes;
}

} // namespace kirac
