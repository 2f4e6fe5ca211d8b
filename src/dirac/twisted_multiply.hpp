#pragma once

#include <kirac/dirac/stencil.hpp>

#include "dirac/clover_multiply.hpp"

namespace kirac {

/// A `TwistedTerm` within the stencil kernel.
template <Precision P, bool Staged>
class TwistedMultiply {
public:
  using Real = typename P::Real;
  using Factor = CloverMultiply<P, Staged>;

  struct Matrices {
    const typename Factor::Matrix* clover;
    const typename Factor::Matrix* scale;
  };

  static constexpr bool mixes_slices = false;
  static constexpr bool staged = Staged;
  static constexpr bool keeps_its_input = true;

  static int scratch_per_block(int /*inner*/) { return 0; }

  static int scratch_per_pack(const LocalTerm<P>& term, int inner) {
    return Factor::scratch_per_pack(or_one(term.twisted()->clover), inner) +
           Factor::scratch_per_pack(or_one(term.twisted()->scale), inner);
  }

  TwistedMultiply(const LocalTerm<P>& term, Parity parity)
      : clover_(or_one(term.twisted()->clover), parity), scale_(or_one(term.twisted()->scale), parity),
        twist_(static_cast<Real>(term.twisted()->twist)) {}

  KIRAC_INLINE Matrices stage(Block& block) const { return {clover_.stage(block), scale_.stage(block)}; }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, const Item& item, const Block& block) const {
    clover_.look_ahead(ahead, item, block);
    scale_.look_ahead(ahead, item, block);
  }

  KIRAC_STAGE void multiply(SpinorPack<Real>& spinor, const Item& item, const Block& block,
                            const Matrices& matrices) const {
    if (scale_) {
      scale_.multiply(spinor, item, block, matrices.scale);
    }
    const SpinorPack<Real> in = spinor;
    if (clover_) {
      clover_.multiply(spinor, item, block, matrices.clover);
    }
    KIRAC_UNROLL
    for (int k = 0; k < 12; ++k) {
      spinor[k] += Pack<Real>(twist_) * times_i(in[k], k < 6 ? 1 : 3);
    }
  }

private:
  static LocalTerm<P> or_one(const std::optional<CloverField<P>>& field) {
    return field ? LocalTerm<P>(*field) : LocalTerm<P>(1);
  }

  Factor clover_;
  Factor scale_;
  Real twist_;
};

/// Computes a one-kernel stencil with a twisted term. Solvers do not fuse their updates into it.
template <Precision P>
void launch_twisted(const SpinorField<P>& out, const Stencil<P>& stencil);

} // namespace kirac
