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

  static int scratch_per_pack(const LocalTerm<P>& term, int /*inner*/) {
    return Staged && term.clover() != nullptr ? 2 * static_cast<int>(sizeof(Matrix)) : 0;
  }

  /// The term may be a number, which leaves this unused.
  CloverMultiply(const LocalTerm<P>& term, Parity parity) {
    if (const auto* clover = term.clover()) {
      clover_ = PackedClover<P>(*clover)[parity];
    }
  }

  KIRAC_STAGE const Matrix* stage(Block& block) const {
    Matrix* const matrices = block.take<Matrix>(Staged && clover_ ? 2 : 0);
    if (!clover_) {
      return matrices;
    }
    if constexpr (Staged) {
      // The first threads of a team are busy with the links.
      block.for_each_task(directions + 2, [&](int site, int task) {
        if (const int chirality = task - directions; chirality >= 0) {
          matrices[chirality * block.capacity() + site] = clover_.load(block.first_pack() + site, chirality);
        }
      });
    } else {
      block.for_each_item([&](const Item& item) { clover_.prefetch(item.pack); });
    }
    return matrices;
  }

  KIRAC_STAGE void multiply(SpinorPack<Real>& spinor, const Item& item, const Block& block,
                            const Matrix* matrices) const {
    KIRAC_UNROLL
    for (int chirality = 0; chirality < 2; ++chirality) {
      if constexpr (Staged) {
        whole(matrices[chirality * block.capacity() + item.site]).multiply(spinor, chirality);
      } else {
        clover_.load(item.pack, chirality).multiply(spinor, chirality);
      }
    }
  }

private:
  PackedClover<P> clover_;
};

} // namespace kirac
