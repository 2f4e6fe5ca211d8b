#pragma once

// The legs of a hop that come from other ranks. The sender projects its spinor and multiplies it by the link and the
// boundary's phase, so all that is left to the stencil kernel is to add.

#include <kirac/dirac/stencil.hpp>

#include "dirac/hop_links.hpp"
#include "dirac/leg.hpp"
#include "field/block.hpp"
#include "lattice/halo.hpp"

namespace kirac {

/// One spin of one item as it travels: three complex numbers in the field's precision, in 16-bit with a step.
template <Precision P>
class HaloRow {
public:
  using Real = typename P::Real;
  using Values = Kokkos::Array<Pack<Real>, 6>;

  KIRAC_INLINE Values load() const {
    Kokkos::Array<Pack<Unit>, units> stored;
    KIRAC_UNROLL
    for (int k = 0; k < units; k += chunk) {
      load_packs<chunk>(&stored[k], &units_[k * lanes]);
    }
    if constexpr (is_fixed_point<P>) {
      Values values;
      KIRAC_UNROLL
      for (int k = 0; k < 6; ++k) {
        values[k] = same_bits<float>(stored[3]) * unpack(stored[k / 2], k % 2);
      }
      return values;
    } else {
      return stored;
    }
  }

  KIRAC_INLINE void store(const Values& values) {
    Kokkos::Array<Pack<Unit>, units> stored;
    if constexpr (is_fixed_point<P>) {
      const ColourVector<Pack<float>> colours{{{values[0], values[1]}, {values[2], values[3]}, {values[4], values[5]}}};
      const Pack<float> step = step_for(colours);
      const Pack<float> per_step = Pack<float>(1) / step;
      stored = {pack_pair(colours[0], per_step), pack_pair(colours[1], per_step), pack_pair(colours[2], per_step),
                same_bits<Unit>(step)};
    } else {
      stored = values;
    }
    KIRAC_UNROLL
    for (int k = 0; k < units; k += chunk) {
      store_packs<chunk>(&units_[k * lanes], &stored[k]);
    }
  }

private:
  using Unit = std::conditional_t<is_fixed_point<P>, std::int32_t, Real>;
  static constexpr int units = is_fixed_point<P> ? 4 : 6;
  static constexpr int chunk = is_fixed_point<P> ? 4 : 2;

  Kokkos::Array<Unit, std::size_t{units} * lanes> units_;
};

/// Collective. Starts a hop to the sites of a parity: queues the kernel that fills the lattice's outgoing halo.
template <Precision P>
void pack_halo(const Product<P>& product, Parity parity);

/// The halo that has arrived for a hop, within the stencil kernel.
template <Precision P>
class HopHalo {
public:
  using Real = typename P::Real;

  /// For the interior.
  HopHalo() = default;

  HopHalo(const Lattice& lattice, Parity parity)
      : rows_(reinterpret_cast<const HaloRow<P>*>(lattice.halo().mailbox().incoming())),
        slots_(lattice.halo().slots(parity)), first_pack_(lattice.order().interior_packs()) {}

  KIRAC_INLINE explicit operator bool() const { return slots_ != nullptr; }

  /// `sign` is that of gamma_mu in a forward hop.
  KIRAC_STAGE void add_to(SpinorPack<Real>& sum, const Item& item, int inner, int sign) const {
    const Halo::Slot* const slots = slots_ + std::ptrdiff_t{directions} * (item.pack - first_pack_);
    KIRAC_UNROLL
    for (int direction = 0; direction < directions; ++direction) {
      if (const Halo::Slot slot = slots[direction]; slot.crossing() != 0) {
        const HaloRow<P>* const rows = rows_ + std::ptrdiff_t{slot.pack()} * inner + item.inner;
        const bool folded = lanes > 1 && slot.exchange() != 0;
        const Pack<Real> factor = lanes > 1 ? select_lanes<Real>(slot.crossing(), 1, 0) : Pack<Real>(1);
        auto values = rows->load();
        add(sum, direction, sign, 0, factor, values);
        if (folded) {
          exchange_lanes(values, values, slot.exchange());
        } else {
          values = rows[inner].load();
        }
        add(sum, direction, sign, 1, factor, values);
      }
    }
  }

private:
  KIRAC_INLINE static void add(SpinorPack<Real>& sum, int direction, int sign, int spin, const Pack<Real>& factor,
                               const typename HaloRow<P>::Values& values) {
    for_each_part<Real>([&](Part part) {
      KIRAC_UNROLL
      for (int colour = 0; colour < 3; ++colour) {
        add_projected<Real>(sum, false, {direction / 2, direction % 2 == 0 ? sign : -sign}, spin, colour, part, factor,
                            {part(values[2 * colour]), part(values[2 * colour + 1])});
      }
    });
  }

  const HaloRow<P>* rows_ = nullptr;
  const Halo::Slot* slots_ = nullptr;
  int first_pack_ = 0;
};

} // namespace kirac
