#pragma once

// What the stencil kernel starts from: the hop, or the field itself. A source states its `scratch_per_pack`, may
// `stage` data there for the whole block, and then does `add_to` for each item.

#include <kirac/dirac/stencil.hpp>

#include "core/gamma.hpp"
#include "field/block.hpp"
#include "field/packed_links.hpp"
#include "field/packed_spinor.hpp"
#include "lattice/neighbour_table.hpp"

namespace kirac {

/// Everything about one hop of a pack that does not depend on the slice or column.
template <class T>
struct alignas(lanes == 1 ? 16 : alignof(Pack<T>)) Link {
  MatrixPack<T> u;
  Pack<T> factor;
  Neighbour neighbour;
};

/// factor * H * field. If `Staged`, a team decodes each link once for all slices or columns.
template <Precision P, bool Staged>
class HopSource {
public:
  using Real = typename P::Real;

  static constexpr bool hops = true;
  static constexpr bool staged = Staged;
  static constexpr int scratch_per_pack = Staged ? directions * sizeof(Link<Real>) : 0;

  HopSource(const Product<P>& product, Parity parity)
      : field_(product.field, opposite(parity)), links_(PackedLinks<P>(product.hop->links)[parity]),
        neighbours_(product.field.lattice()), parity_(parity), inner_(product.field.shape().inner()),
        packs_(product.field.lattice().order().packs_per_parity()),
        slice_packs_(packs_ / product.field.lattice().extents().t),
        factor_(static_cast<Real>(-0.5 * product.term.factor())), sign_(product.hop->dagger ? 1 : -1) {
    for (int mu = 0; mu < 4; ++mu) {
      const std::complex<double> phase = product.hop->boundary.at(mu);
      phases_[mu] = {static_cast<Real>(phase.real()), static_cast<Real>(phase.imag())};
      twisted_ = twisted_ || phase.imag() != 0;
    }
  }

  KIRAC_STAGE const Link<Real>* stage(Block& block) const {
    auto* const links = block.take<Link<Real>>(Staged ? directions * block.capacity() : 0);
    if constexpr (Staged) {
      block.for_each_task(directions, [&](int site, int direction) {
        links[direction * block.capacity() + site] = fetch<true>(block.first_pack() + site, direction);
        // The teams of the next time slice will find their links in the GPU's cache.
        if (const int ahead = block.first_pack() + site + slice_packs_; on_gpu && ahead < packs_) {
          links_.prefetch(ahead, direction);
        }
      });
    }
    return links;
  }

  KIRAC_STAGE void add_to(SpinorPack<Real>& result, const Item& item, const Block& block,
                          const Link<Real>* links) const {
    SpinorPack<Real> sum = result;
    if constexpr (Staged) {
      add_hops(sum, item,
               [&](int direction) -> decltype(auto) { return whole(links[direction * block.capacity() + item.site]); });
    } else if (on_gpu && !twisted_ && links_.format() == LinkFormat::reals12) {
      // Without branches, a GPU thread has the loads of several directions in flight.
      add_hops(sum, item, [&](int direction) { return fetch<false>(item.pack, direction); });
    } else {
      add_hops(sum, item, [&](int direction) { return fetch<true>(item.pack, direction); });
    }
    result = sum;
  }

private:
  /// If not `General`, links are two rows and phases are real.
  template <bool General>
  KIRAC_INLINE Link<Real> fetch(int pack, int direction) const {
    Link<Real> link{links_.load(pack, direction, General ? links_.format() : LinkFormat::reals12), Pack<Real>(factor_),
                    neighbours_(parity_, pack, direction)};
    const unsigned crossing = link.neighbour.crossing();
    if (lanes == 1 || crossing != 0) {
      const Complex<Real> phase = phases_[direction / 2];
      const auto where_crossing = [&](Real value, Real otherwise) {
        return make_pack<Real>([&](int lane) { return (crossing >> lane & 1U) != 0 ? value : otherwise; });
      };
      if (General && twisted_) {
        link.u = ComplexPack<Real>{where_crossing(phase.re, 1), where_crossing(phase.im, 0)} * link.u;
      } else {
        link.factor = where_crossing(factor_ * phase.re, factor_);
      }
    }
    return link;
  }

  template <class GetLink>
  KIRAC_INLINE void add_hops(SpinorPack<Real>& sum, const Item& item, const GetLink& link) const {
    add_axis<0>(sum, item, link);
    add_axis<1>(sum, item, link);
    add_axis<2>(sum, item, link);
    add_axis<3>(sum, item, link);
  }

  template <int Mu, class GetLink>
  KIRAC_INLINE void add_axis(SpinorPack<Real>& sum, const Item& item, const GetLink& link) const {
    add_hop<Mu, false>(sum, item, link(2 * Mu));
    add_hop<Mu, true>(sum, item, link(2 * Mu + 1));
  }

  /// sum += factor (1 + sign gamma_mu) U psi. The projector has rank 2, so U multiplies only the upper two spins of the
  /// projected spinor, and the lower two are multiples of those.
  template <int Mu, bool Backward>
  KIRAC_INLINE void add_hop(SpinorPack<Real>& sum, const Item& item, const Link<Real>& link) const {
    const int from = link.neighbour.pack() * inner_ + item.inner;
    const int exchange = link.neighbour.exchange();
    const int sign = Backward ? -sign_ : sign_;
    const Pack<Real> upper_factor =
        is_fixed_point<P> ? link.factor * exchange_lanes(field_.step(from), exchange) : link.factor;
    const Pack<Real> lower_factor = broadcast<Real>(sign) * upper_factor;
    KIRAC_UNROLL
    for (int spin = 0; spin < 2; ++spin) {
      const int partner = gamma_column(Mu, spin);
      const int power = gamma_power(Mu, spin);
      const auto psi = field_.stored(from); // only the half that this spin uses is loaded here
      ColourVector<Pack<Real>> half;
      KIRAC_UNROLL
      for (int c = 0; c < 3; ++c) {
        half[c] = psi.combine(3 * spin + c, sign, power, 3 * partner + c);
      }
      if (lanes > 1 && exchange != 0) {
        KIRAC_UNROLL
        for (int c = 0; c < 3; ++c) {
          half[c] = exchange_lanes(half[c], exchange);
        }
      }
      KIRAC_UNROLL
      for (int row = 0; row < 3; ++row) {
        const auto u = [&](int c) { return Backward ? conj(link.u(c, row)) : link.u(row, c); };
        const ComplexPack<Real> moved = add_product(add_product(u(0) * half[0], u(1), half[1]), u(2), half[2]);
        sum[3 * spin + row] += upper_factor * moved;
        sum[3 * partner + row] += lower_factor * times_i(moved, 4 - power);
      }
    }
  }

  PackedSpinor<P> field_;
  PackedLinks<P> links_;
  NeighbourTable neighbours_;
  Parity parity_;
  int inner_;
  int packs_;
  int slice_packs_;
  Real factor_;
  int sign_; // of gamma_mu in a forward hop
  Kokkos::Array<Complex<Real>, 4> phases_{};
  bool twisted_ = false;
};

/// factor * field, or nothing if made without a field.
template <Precision P>
class FieldSource {
public:
  using Real = typename P::Real;

  static constexpr bool hops = false;
  static constexpr bool staged = false;
  static constexpr int scratch_per_pack = 0;

  FieldSource() = default;

  FieldSource(const Product<P>& product, Parity parity)
      : field_(product.field, parity), factor_(static_cast<Real>(product.term.factor())) {}

  KIRAC_INLINE explicit operator bool() const { return static_cast<bool>(field_); }

  KIRAC_INLINE std::nullptr_t stage(Block& /*block*/) const { return nullptr; }

  KIRAC_INLINE void add_to(SpinorPack<Real>& sum, const Item& item, const Block& /*block*/, std::nullptr_t) const {
    add_to(sum, item);
  }

  KIRAC_STAGE void add_to(SpinorPack<Real>& sum, const Item& item) const {
    const auto stored = field_.stored(item.index);
    const Pack<Real> factor = Pack<Real>(factor_) * field_.step(item.index);
    KIRAC_UNROLL
    for (int k = 0; k < 12; ++k) {
      sum[k] += factor * stored[k];
    }
  }

private:
  PackedSpinor<P> field_;
  Real factor_ = 0;
};

} // namespace kirac
