#pragma once

#include "core/gamma.hpp"
#include "field/packed_spinor.hpp"

namespace kirac {

/// An item of a neighbouring pack, with its lanes in the order of the pack that it hops to.
template <Precision P>
class Visitor {
public:
  using Values = Stored<typename P::Word, 12>;

  /// `spare` takes a copy if lanes must be exchanged, which few hops need.
  KIRAC_INLINE Visitor(const PackedSpinor<P>& field, int item, int exchange, Values& spare)
      : field_(field), item_(item), exchange_(exchange) {
    if constexpr (lanes > 1) {
      values_ = &field.stored(item);
      next_ = values_ + (sizeof(Values) > 1024 ? 1 : Lookahead::items); // a large item takes as long as two
      if (exchange != 0) [[unlikely]] {
        spare.set_exchanged(*values_, exchange);
        values_ = &spare;
      }
    }
  }

  KIRAC_INLINE decltype(auto) stored() const {
    if constexpr (lanes > 1) {
      return *values_;
    } else {
      return field_.stored(item_);
    }
  }

  KIRAC_INLINE Pack<typename P::Real> step() const {
    Kokkos::Array<Pack<typename P::Real>, 1> step{field_.step(item_)};
    exchange_lanes(step, step, exchange_);
    return step[0];
  }

  /// Prefetches a share of the item that the same hop will soon read.
  template <int Steps>
  KIRAC_INLINE void prefetch_next(int step) const {
    Lookahead::prefetch_share<Steps>(next_, step);
  }

private:
  const PackedSpinor<P>& field_;
  int item_;
  int exchange_;
  const Values* values_ = nullptr;
  const Values* next_ = nullptr;
};

/// 1 + sign gamma_mu
struct Projector {
  int mu;
  int sign;
};

/// Adds `factor` times a value in an upper spin of a projected spinor, to that spin and to the lower one that is a
/// multiple of it.
template <class Real>
KIRAC_INLINE void add_projected(SpinorPack<Real>& sum, bool blank, Projector projector, int spin, int colour, Part part,
                                const Pack<Real>& factor, const Complex<PartPack<Real>>& value) {
  const PartPack<Real> upper = part(factor);
  const PartPack<Real> lower = PartPack<Real>(static_cast<Real>(projector.sign)) * upper;
  part.add(sum[3 * spin + colour], upper * value, blank);
  part.add(sum[3 * gamma_column(projector.mu, spin) + colour],
           lower * times_i(value, 4 - gamma_power(projector.mu, spin)), blank);
}

/// One of the eight terms of a hop, factor (1 + sign gamma_mu) U psi, with the adjoint of U if `Backward`. The
/// projector has rank 2, so U multiplies only the upper two spins of the projected spinor, and the lower two are
/// multiples of those.
template <Precision P, int Mu, bool Backward>
class Leg {
public:
  using Real = typename P::Real;

  KIRAC_INLINE Leg(const MatrixPack<Real>& u, const Visitor<P>& psi, const Pack<Real>& factor, int sign,
                   const Lookahead& ahead)
      : u_(u), psi_(psi), ahead_(ahead), factor_(is_fixed_point<P> ? factor * psi.step() : factor), sign_(sign) {}

  /// What multiplies the values of `transport`.
  KIRAC_INLINE const Pack<Real>& factor() const { return factor_; }

  /// Calls `use(colour, value)` for an upper spin of U (1 + sign gamma_mu) psi.
  template <class Use>
  KIRAC_INLINE void transport(int spin, Part part, const Use& use) const {
    const auto& psi = psi_.stored(); // only the half that this spin uses is loaded here
    ColourVector<PartPack<Real>> half;
    KIRAC_UNROLL
    for (int c = 0; c < 3; ++c) {
      half[c] = part(psi.combine(3 * spin + c, sign_, gamma_power(Mu, spin), 3 * gamma_column(Mu, spin) + c));
    }
    KIRAC_UNROLL
    for (int row = 0; row < 3; ++row) {
      look_ahead(spin * parts<Real> + part.number, row);
      const auto u = [&](int c) { return Backward ? conj(part.load_once(u_(c, row))) : part.load_once(u_(row, c)); };
      Complex<PartPack<Real>> value = u(0) * half[0];
      value = add_product(value, u(1), half[1]);
      use(row, add_product(value, u(2), half[2]));
    }
  }

  /// Adds a value that `transport` gave to the two spins where it belongs.
  KIRAC_INLINE void add(SpinorPack<Real>& sum, bool blank, int spin, int colour, Part part,
                        const Complex<PartPack<Real>>& value) const {
    add_projected<Real>(sum, blank, {Mu, sign_}, spin, colour, part, factor_, value);
  }

private:
  /// Prefetches what falls to one row of the link, in one of the leg's calls of `transport`.
  KIRAC_INLINE void look_ahead(int call, int row) const {
    constexpr int calls = 2 * parts<Real>;
    const int turn = 2 * (Mu * calls + call) + (Backward ? 1 : 0); // the two legs of an axis alternate
    if constexpr (Mu > 0) {                                        // the neighbours along x have been those along y
      psi_.template prefetch_next<3 * calls>(3 * call + row);
    }
    ahead_.advance<3 * directions * calls, 3>(3 * turn + row);
  }

  const MatrixPack<Real>& u_;
  const Visitor<P>& psi_;
  const Lookahead& ahead_;
  Pack<Real> factor_;
  int sign_;
};

} // namespace kirac
