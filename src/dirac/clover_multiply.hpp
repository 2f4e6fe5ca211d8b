#pragma once

#include <kirac/dirac/local_term.hpp>

#include "field/block.hpp"
#include "field/packed_clover.hpp"

namespace kirac {

/// The clover term within the stencil kernel. If `Staged`, a team decodes each block once for all columns.
template <Precision P, bool Staged>
class CloverMultiply {
public:
  using Real = typename P::Real;
  using Matrix = typename PackedClover<P>::Block;

  static constexpr bool mixes_slices = false;
  static constexpr bool staged = Staged;

  static int scratch_per_block(int /*inner*/) { return 0; }

  static int scratch_per_pack(const LocalTerm<P>& term, int /*inner*/) {
    return Staged && term.clover() != nullptr ? 2 * static_cast<int>(sizeof(Matrix)) : 0;
  }

  /// The term may be a number, which leaves this unused.
  CloverMultiply(const LocalTerm<P>& term, Parity parity) {
    if (const auto* clover = term.clover()) {
      clover_ = PackedClover<P>(*clover)[parity];
    }
  }

  KIRAC_INLINE explicit operator bool() const { return static_cast<bool>(clover_); }

  KIRAC_STAGE const Matrix* stage(Block& block) const {
    auto* const matrices = block.take<Matrix>(Staged && clover_ ? 2 * block.capacity() : 0);
    if (lanes > 1 && clover_.is_plain()) {
      return clover_.blocks(block.first_pack());
    }
    if (Staged && clover_) {
      // In a hop, the first threads of a team are busy with the links.
      block.for_each_task(directions + 2, [&](int site, int task) {
        if (const int chirality = task - directions; chirality >= 0) {
          matrices[block.slot(site, chirality, 2)] = clover_.load(block.first_pack() + site, chirality);
        }
      });
    }
    return matrices;
  }

  KIRAC_INLINE void look_ahead(Lookahead& ahead, const Item& item, const Block& block) const {
    clover_.look_ahead(ahead, item.pack, item.inner, block.inner());
  }

  KIRAC_STAGE void multiply(SpinorPack<Real>& spinor, const Item& item, const Block& block,
                            const Matrix* matrices) const {
    const auto multiply_blocks = [&](const auto& matrix) {
      matrix(0).multiply(spinor, 0);
      matrix(1).multiply(spinor, 1);
    };
    if constexpr (Staged) {
      multiply_blocks(
          [&](int chirality) -> decltype(auto) { return whole(matrices[block.slot(item.site, chirality, 2)]); });
    } else if (clover_.compressed()) {
      multiply_blocks([&](int chirality) { return clover_.load(item.pack, chirality, true); });
    } else {
      multiply_blocks([&](int chirality) { return clover_.load(item.pack, chirality, false); });
    }
  }

private:
  PackedClover<P> clover_;
};

} // namespace kirac
