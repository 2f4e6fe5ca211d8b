#pragma once

#include <kirac/lattice/site_order.hpp>

namespace kirac {

/// Hops are numbered 2 mu for one step forward along mu, and 2 mu + 1 for one step back.
inline constexpr int directions = 8;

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

  /// Bit l is set if the hop from lane l crosses the edge of the lattice.
  KIRAC_INLINE unsigned crossing() const { return (bits_ >> 31U) & 0xffffU; }

  /// The neighbour of lane l is lane `l ^ exchange()`.
  KIRAC_INLINE int exchange() const { return static_cast<int>(std::uint64_t{bits_} >> 48U); }

private:
  using Bits = std::conditional_t<lanes == 1, std::uint32_t, std::uint64_t>;
  Bits bits_;
};

/// The neighbours of every pack, for use in kernels while their lattice lives.
class NeighbourTable {
public:
  NeighbourTable(const Neighbour* entries, int packs) : entries_(entries), packs_(packs) {}

  KIRAC_INLINE Neighbour operator()(Parity parity, int pack, int direction) const {
    return entries_[pack + std::int64_t{packs_} * (direction + directions * static_cast<int>(parity))];
  }

private:
  const Neighbour* entries_;
  int packs_;
};

/// A periodic 4-d lattice with its neighbour table. Copies share the table.
class Lattice {
public:
  /// Throws as `SiteOrder` does.
  explicit Lattice(const Coord& extents);

  const SiteOrder& order() const { return order_; }

  const Coord& extents() const { return order_.extents(); }

  std::int64_t volume() const { return order_.volume(); }

  NeighbourTable neighbours() const { return {neighbours_.data(), order_.packs_per_parity()}; }

  friend bool operator==(const Lattice& a, const Lattice& b) { return a.extents() == b.extents(); }

private:
  SiteOrder order_;
  Kokkos::View<Neighbour***, Kokkos::LayoutLeft> neighbours_; // pack, direction, parity
};

} // namespace kirac
