#pragma once

#include <kirac/dirac/stencil.hpp>

#include "field/packed_links.hpp"
#include "lattice/neighbour_table.hpp"

namespace kirac {

/// The number that multiplies the legs of a product's hop along an axis.
template <Precision P>
double hop_factor(const Product<P>& product, int mu) {
  return -0.5 * product.term.factor() * product.hop->weights.at(mu);
}

/// The sign of gamma_mu in a forward leg.
template <Precision P>
int forward_sign(const Hop<P>& hop) {
  return hop.dagger ? 1 : -1;
}

/// Everything about one hop of a pack that does not depend on the slice or column.
template <class T>
struct alignas(lanes == 1 ? 16 : alignof(Pack<T>)) Link {
  MatrixPack<T> u;
  Pack<T> factor;
  Neighbour neighbour;
};

/// The links of the hops that end on one parity, with their neighbours, boundary phases and factors. A hop that
/// leaves through a halo has the phase 0.
template <Precision P>
class HopLinks {
public:
  using Real = typename P::Real;

  HopLinks(const Product<P>& product, Parity parity)
      : links_(PackedLinks<P>(product.hop->links)[parity]), neighbours_(product.field.lattice()), parity_(parity),
        packs_(product.field.lattice().order().packs_per_parity()),
        slice_packs_(product.field.lattice().order().interior_slice()) {
    for (int mu = 0; mu < 4; ++mu) {
      const std::complex<double> phase =
          product.field.lattice().ranks().halos().at(mu) ? 0 : product.hop->boundary.at(mu);
      factors_[mu] = static_cast<Real>(hop_factor(product, mu));
      phases_[mu] = {static_cast<Real>(phase.real()), static_cast<Real>(phase.imag())};
      twisted_ = twisted_ || phase.imag() != 0;
    }
  }

  /// Calls `use(fetch)` with a function from a direction to a link. For the usual formats that has no branches, and a
  /// GPU thread can have the loads of several directions in flight.
  template <class Use>
  KIRAC_INLINE void with_fetch(int pack, const Use& use) const {
    if (twisted_ || links_.format() == LinkFormat::reals18) {
      use([&](int direction) { return fetch(pack, direction, links_.format(), twisted_); });
    } else if (links_.format() == LinkFormat::reals12) {
      use([&](int direction) { return fetch(pack, direction, LinkFormat::reals12, false); });
    } else {
      use([&](int direction) { return fetch(pack, direction, LinkFormat::reals8, false); });
    }
  }

  /// Puts a link into scratch. With several lanes the factor goes into the matrix, and the link's own is not set.
  KIRAC_INLINE void stage(Link<Real>& link, int pack, int direction) const {
    if constexpr (lanes == 1) {
      link = fetch(pack, direction, links_.format(), twisted_);
      // The teams of the next time slice will find their links in the GPU's cache.
      if (const int ahead = pack + slice_packs_; on_gpu && ahead < packs_) {
        links_.prefetch(ahead, direction);
      }
    } else if (twisted_ || links_.format() != LinkFormat::reals12) {
      const Link<Real> plain = fetch(pack, direction, links_.format(), twisted_);
      link.neighbour = plain.neighbour;
      link.u = MatrixPack<Real>::from([&](int i, int j) { return plain.factor * plain.u(i, j); });
    } else {
      link.neighbour = neighbours_(parity_, pack, direction);
      links_.load_two_rows(link.u, pack, direction,
                           Pack<Real>(factors_[direction / 2]) * phase_of(link.neighbour, direction).re);
    }
  }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int pack, int share, int shares) const {
    links_.look_ahead(ahead, pack, share, shares);
  }

private:
  KIRAC_INLINE Link<Real> fetch(int pack, int direction, LinkFormat format, bool twisted) const {
    Link<Real> link{links_.load(pack, direction, format), Pack<Real>(factors_[direction / 2]),
                    neighbours_(parity_, pack, direction)};
    if (twisted) {
      link.u = phase_of(link.neighbour, direction) * link.u;
    } else {
      link.factor = link.factor * phase_of(link.neighbour, direction).re;
    }
    return link;
  }

  /// The boundary's phase in the lanes that cross it, and 1 in the others.
  KIRAC_INLINE ComplexPack<Real> phase_of(Neighbour neighbour, int direction) const {
    const unsigned crossing = neighbour.crossing();
    const Complex<Real> phase = phases_[direction / 2];
    if (lanes > 1 && (crossing == 0 || (phase.re == 1 && phase.im == 0))) {
      return {Pack<Real>(1), Pack<Real>(0)};
    }
    return {select_lanes<Real>(crossing, phase.re, 1), select_lanes<Real>(crossing, phase.im, 0)};
  }

  PackedLinks<P> links_;
  NeighbourTable neighbours_;
  Parity parity_;
  int packs_;
  int slice_packs_;
  Kokkos::Array<Real, 4> factors_{};
  Kokkos::Array<Complex<Real>, 4> phases_{};
  bool twisted_ = false;
};

} // namespace kirac
