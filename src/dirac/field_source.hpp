#pragma once

#include <kirac/dirac/stencil.hpp>

#include "field/block.hpp"
#include "field/packed_spinor.hpp"

namespace kirac {

/// factor * field, or nothing if made without a field.
template <Precision P>
class FieldSource {
public:
  using Real = typename P::Real;
  using AtBoundary = FieldSource;

  static constexpr bool hops = false;
  static constexpr bool staged = false;
  static constexpr int scratch_per_pack = 0;

  FieldSource() = default;

  FieldSource(const Product<P>& product, Parity parity, Region /*region*/ = Region::all)
      : field_(product.field, parity), factor_(static_cast<Real>(product.term.factor())) {}

  KIRAC_INLINE explicit operator bool() const { return static_cast<bool>(field_); }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, int item) const {
    if (field_) {
      field_.look_ahead(ahead, item);
    }
  }

  KIRAC_INLINE std::nullptr_t stage(Block& /*block*/) const { return nullptr; }

  KIRAC_INLINE void add_to(SpinorPack<Real>& sum, bool blank, const Item& item, const Block& block, std::nullptr_t,
                           Lookahead& ahead) const {
    field_.look_ahead(ahead, block.later(item).index);
    ahead.advance<1>(0);
    add_to(sum, blank, item);
  }

  KIRAC_INLINE void add_to(SpinorPack<Real>& sum, bool blank, const Item& item) const {
    const auto& stored = field_.stored(item.index);
    const Pack<Real> factor = Pack<Real>(factor_) * field_.step(item.index);
    for_each_part<Real>([&](Part part) {
      KIRAC_UNROLL
      for (int k = 0; k < 12; ++k) {
        part.add(sum[k], part(factor * stored[k]), blank);
      }
    });
  }

private:
  PackedSpinor<P> field_;
  Real factor_ = 0;
};

} // namespace kirac
