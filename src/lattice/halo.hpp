#pragma once

#include <kirac/lattice/lattice.hpp>

#include "lattice/mailbox.hpp"

namespace kirac {

/// Where the hops that leave a rank's box find their halo.
///
/// A halo is a list of rows, direction after direction. A hop from a pack takes two rows, one for each spin that the
/// projection leaves. If only half of its lanes leave the box, the second spin goes into the other half, and the hop
/// takes one row.
class Halo {
public:
  /// A hop as `pack()`: its first row, `crossing()`: the lanes that leave the box, if any, and `exchange()`: the lane
  /// bit that leads to the second spin, or 0 if that has a row of its own.
  using Slot = Neighbour;

  /// A hop that leaves the box, and the slot of the opposite hop that ends here from the next rank.
  struct Parcel {
    int pack;
    int direction;
    Slot slot;
  };

  /// Collective.
  Halo(const RankGrid& ranks, const SiteOrder& order, const Lattice::Neighbours& neighbours);

  /// By direction, and by pack from the first that is not interior.
  const Slot* slots(Parity parity) const { return slots_.data() + static_cast<int>(parity) * (slots_.size() / 2); }

  /// What the sites of a parity send.
  const Parcel* parcels(Parity parity) const { return parcels_.data() + static_cast<int>(parity) * parcels_.extent(0); }

  int parcel_count() const { return parcels_.extent_int(0); }

  Mailbox::Sizes sizes(std::size_t row_bytes) const;

  Mailbox& mailbox() { return mailbox_; }

private:
  Kokkos::View<Slot***, Kokkos::LayoutLeft> slots_;
  Kokkos::View<Parcel**, Kokkos::LayoutLeft> parcels_;
  Mailbox::Sizes rows_{};
  Mailbox mailbox_;
};

} // namespace kirac
