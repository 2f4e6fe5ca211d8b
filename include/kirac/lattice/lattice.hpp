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

  /// The same hop from a pack that lies `packs` further on.
  KIRAC_INLINE Neighbour moved(int packs) const {
    Neighbour result = *this;
    result.bits_ += packs;
    return result;
  }

  /// Bit l is set if the hop from lane l crosses the edge of the lattice.
  KIRAC_INLINE unsigned crossing() const { return (bits_ >> 31U) & 0xffffU; }

  /// The neighbour of lane l is lane `l ^ exchange()`.
  KIRAC_INLINE int exchange() const { return static_cast<int>(std::uint64_t{bits_} >> 48U); }

private:
  using Bits = std::conditional_t<lanes == 1, std::uint32_t, std::uint64_t>;
  Bits bits_;
};

/// A periodic 4-d lattice with its neighbour table. Copies share the table.
class Lattice {
public:
  /// Throws as `SiteOrder` does.
  explicit Lattice(const Coord& extents);

  const SiteOrder& order() const { return order_; }

  const Coord& extents() const { return order_.extents(); }

  std::int64_t volume() const { return order_.volume(); }

  /// By pack, direction and parity.
  const Kokkos::View<Neighbour***, Kokkos::LayoutLeft>& neighbours() const { return neighbours_; }

  friend bool operator==(const Lattice& a, const Lattice& b) { return a.extents() == b.extents(); }

private:
  SiteOrder order_;
  Kokkos::View<Neighbour***, Kokkos::LayoutLeft> neighbours_;
};

} // namespace kirac
