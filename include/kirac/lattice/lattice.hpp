#pragma once

#include <kirac/lattice/rank_grid.hpp>

namespace kirac {

/// Where one hop from a pack of sites leads.
class Neighbour {
public:
  Neighbour() = default;

  KIRAC_INLINE Neighbour(int pack, unsigned crossing, int exchange) : bits_(pack | Bits{crossing} << 31U) {
    if constexpr (lanes > 1) {
      bits_ |= std::uint64_t{static_cast<unsigned>(exchange)} << 48U;
    }
  }

  /// A pack of the other parity.
  KIRAC_INLINE int pack() const { return static_cast<int>(bits_ & 0x7fffffffU); }

  /// The same hop from a pack that lies `packs` further on.
  KIRAC_INLINE Neighbour moved(int packs) const {
    Neighbour result = *this;
    result.bits_ += packs;
    return result;
  }

  /// Bit l is set if the hop from lane l crosses the edge of this rank's box.
  KIRAC_INLINE unsigned crossing() const { return (bits_ >> 31U) & 0xffffU; }

  /// The neighbour of lane l is lane `l ^ exchange()`.
  KIRAC_INLINE int exchange() const { return static_cast<int>(std::uint64_t{bits_} >> 48U); }

private:
  using Bits = std::conditional_t<lanes == 1, std::uint32_t, std::uint64_t>;
  Bits bits_;
};

class Halo;

/// A periodic 4-d lattice, split among ranks, with this rank's neighbour table. Copies share the table.
///
/// With several ranks, whatever takes a lattice or a field on it is collective: all ranks call it, in the same order.
class Lattice {
public:
  /// By pack, direction and parity.
  using Neighbours = Kokkos::View<Neighbour***, Kokkos::LayoutLeft>;

  /// Throws unless all extents are even and positive, there are fewer than 2^32 sites, and the ranks fit.
  explicit Lattice(const Coord& extents, const Ranks& ranks = {});

  const SiteOrder& order() const { return order_; }

  /// Of the whole lattice.
  const Coord& extents() const { return order_.extents(); }

  /// Of the whole lattice.
  std::int64_t volume() const { return Box{{}, extents()}.volume(); }

  /// This rank's part.
  const Box& box() const { return order_.box(); }

  const RankGrid& ranks() const { return *ranks_; }

  const Communicator& communicator() const { return ranks_->communicator(); }

  /// They wrap around this rank's box.
  const Neighbours& neighbours() const { return neighbours_; }

  /// For Kirac's kernels, if the ranks have halos.
  Halo& halo() const { return *halo_; }

  friend bool operator==(const Lattice& a, const Lattice& b) { return a.ranks_ == b.ranks_ || a.ranks() == b.ranks(); }

private:
  std::shared_ptr<const RankGrid> ranks_;
  SiteOrder order_;
  Neighbours neighbours_;
  std::shared_ptr<Halo> halo_;
};

/// Prints the extents, and the rank grid if there are halos.
std::ostream& operator<<(std::ostream& out, const Lattice& lattice);

} // namespace kirac
