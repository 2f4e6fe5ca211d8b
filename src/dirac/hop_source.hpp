#pragma once

#include <kirac/dirac/stencil.hpp>

#include "dirac/hop_halo.hpp"
#include "dirac/hop_links.hpp"
#include "dirac/leg.hpp"
#include "field/block.hpp"

namespace kirac {

/// factor * H * field. If `Staged`, a team decodes each link once for all slices or columns.
///
/// Even unused, the code that adds a halo slows a GPU's kernel by 4%, so there the boundary has a kernel of its own.
template <Precision P, bool Staged, bool WithHalo = !on_gpu>
class HopSource {
public:
  using Real = typename P::Real;
  using AtBoundary = HopSource<P, Staged, true>;

  static constexpr bool hops = true;
  static constexpr bool staged = Staged;
  static constexpr int scratch_per_pack = Staged ? directions * sizeof(Link<Real>) : 0;

  HopSource(const Product<P>& product, Parity parity, Region region)
      : field_(product.field, opposite(parity)), links_(product, parity),
        halo_(region == Region::boundary ? HopHalo<P>(product.field.lattice(), parity) : HopHalo<P>()),
        inner_(product.field.shape().inner()), sign_(forward_sign(*product.hop)) {}

  KIRAC_STAGE const Link<Real>* stage(Block& block) const {
    auto* const links = block.take<Link<Real>>(Staged ? directions * block.capacity() : 0);
    if constexpr (Staged) {
      block.for_each_task(directions, [&](int site, int direction) {
        links_.stage(links[block.slot(site, direction, directions)], block.first_pack() + site, direction);
      });
    }
    return links;
  }

  KIRAC_STAGE void add_to(SpinorPack<Real>& sum, bool blank, const Item& item, const Block& block,
                          const Link<Real>* links, Lookahead& ahead) const {
    links_.look_ahead(ahead, block.later(item).pack, item.inner, inner_);
    const auto from_scratch = [links, &block, site = item.site](int direction) -> decltype(auto) {
      return whole(links[block.slot(site, direction, directions)]);
    };
    const auto add = [&](int sign, const auto& link) { add_hops({sum, item.inner, sign, ahead}, blank, link); };
    if constexpr (lanes > 1) {
      sign_ > 0 ? add(1, from_scratch) : add(-1, from_scratch); // a constant takes no register
    } else if constexpr (Staged) {
      add(sign_, from_scratch);
    } else {
      links_.with_fetch(item.pack, [&](const auto& fetch) { add(sign_, fetch); });
    }
    if (WithHalo && halo_) {
      halo_.add_to(sum, item, inner_, sign_);
    }
  }

private:
  /// What the eight legs of an item have in common.
  struct Task {
    SpinorPack<Real>& sum;
    int inner;
    int sign;
    const Lookahead& ahead;
  };

  template <class GetLink>
  KIRAC_INLINE void add_hops(const Task& task, bool blank, const GetLink& link) const {
    lanes > 1 && blank ? add_axis<0>(task, true, link) : add_axis<0>(task, false, link);
    add_axis<1>(task, false, link);
    add_axis<2>(task, false, link);
    add_axis<3>(task, false, link);
  }

  /// A GPU has the sum in registers, and room for one link. A CPU has both in memory, and adds two legs at a time.
  template <int Mu, class GetLink>
  KIRAC_INLINE void add_axis(const Task& task, bool blank, const GetLink& link) const {
    const auto add = [&](const auto&... legs) { add_legs(task.sum, blank, legs...); };
    if constexpr (lanes == 1) {
      with_leg<Mu, false>(task, link(2 * Mu), add);
      with_leg<Mu, true>(task, link(2 * Mu + 1), add);
    } else {
      with_leg<Mu, false>(task, link(2 * Mu), [&](const auto& forward) {
        with_leg<Mu, true>(task, link(2 * Mu + 1), [&](const auto& backward) { add(backward, forward); });
      });
    }
  }

  template <int Mu, bool Backward, class Use>
  KIRAC_INLINE void with_leg(const Task& task, const Link<Real>& link, const Use& use) const {
    typename Visitor<P>::Values spare;
    const Visitor<P> psi(field_, link.neighbour.pack() * inner_ + task.inner, link.neighbour.exchange(), spare);
    use(Leg<P, Mu, Backward>(link.u, psi, lanes == 1 ? link.factor : Pack<Real>(1), Backward ? -task.sign : task.sign,
                             task.ahead));
  }

  /// Adds a leg, or two.
  template <class Last, class... Other>
  KIRAC_INLINE static void add_legs(SpinorPack<Real>& sum, bool blank, const Last& leg, const Other&... other) {
    KIRAC_UNROLL
    for (int spin = 0; spin < 2; ++spin) {
      for_each_part<Real>([&](Part part) {
        [[maybe_unused]] ColourVector<PartPack<Real>> kept;
        (other.transport(spin, part, [&](int colour, const auto& value) { kept[colour] = value; }), ...);
        leg.transport(spin, part, [&](int colour, const auto& value) {
          (other.add(sum, blank, spin, colour, part, kept[colour]), ...);
          leg.add(sum, blank && sizeof...(other) == 0, spin, colour, part, value);
        });
      });
    }
  }

  PackedSpinor<P> field_;
  HopLinks<P> links_;
  HopHalo<P> halo_;
  int inner_;
  int sign_; // of gamma_mu in a forward hop
};

} // namespace kirac
