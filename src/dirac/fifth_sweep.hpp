#pragma once

#include <kirac/dirac/local_term.hpp>

#include "core/pack.hpp"
#include "dirac/sweep_step.hpp"
#include "field/block.hpp"

namespace kirac {

/// A fifth-dimension term within the stencil kernel. Items `put` their spinors into scratch, the team sweeps through
/// the slices of each site, two components to a thread, and items `open` the results. C is the coefficients' type.
template <Precision P, class C>
class FifthSweep {
public:
  using Real = typename P::Real;

  struct alignas(lanes == 1 ? 16 : alignof(Pack<Real>)) Pair {
    ComplexPack<Real> first;
    ComplexPack<Real> second;
  };

  struct Scratch {
    Pair* pairs;
    const SweepStep<C>* steps;
  };

  static constexpr bool mixes_slices = true;

  static int scratch_per_block(int ls) { return stages_steps ? 2 * ls * static_cast<int>(sizeof(SweepStep<C>)) : 0; }

  static int scratch_per_pack(const LocalTerm<P>& /*term*/, int ls) {
    return pairs * row_length(ls) * static_cast<int>(sizeof(Pair));
  }

  FifthSweep(const LocalTerm<P>& term, Parity /*parity*/)
      : steps_(reinterpret_cast<const SweepStep<C>*>(term.fifth()->steps())), upper_ascends_(term.fifth()->ascends(0)) {
  }

  KIRAC_INLINE Scratch stage(Block& block) const {
    auto* const slices = block.take<Pair>(pairs * row_length(block.inner()) * block.capacity());
    if constexpr (stages_steps) {
      auto* const steps = block.take<SweepStep<C>>(2 * block.inner());
      block.for_each(2 * block.inner(), [&](int k) { steps[k] = whole(steps_[k]); });
      return {slices, steps};
    } else {
      return {slices, steps_};
    }
  }

  /// An item's spinor: the result of the sweep if `swept`, and otherwise blank.
  KIRAC_INLINE decltype(auto) open(const Item& item, const Block& block, const Scratch& scratch, bool swept) const {
    if constexpr (in_place) {
      return reinterpret_cast<SpinorPack<Real>*>(scratch.pairs)[item.local];
    } else {
      return swept ? get(item, block, scratch) : SpinorPack<Real>{};
    }
  }

  /// Hands a spinor from `open` to the sweep.
  KIRAC_INLINE void put(const SpinorPack<Real>& spinor, const Item& item, const Block& block,
                        const Scratch& scratch) const {
    if constexpr (!in_place) {
      KIRAC_UNROLL
      for (int pair = 0; pair < pairs; ++pair) {
        slot(scratch, block, item, pair) = {spinor[2 * pair], spinor[2 * pair + 1]};
      }
    }
  }

  /// Has a barrier before and after it.
  KIRAC_STAGE void sweep(const Block& block, const Scratch& scratch) const {
    const int ls = block.inner();
    block.barrier();
    block.for_each_task(pairs, [&](int site, int pair) {
      const SweepStep<C>* const steps = scratch.steps + (pair < pairs / 2 ? 0 : ls);
      Pair* const slices = row(scratch, block, site, pair);
      const std::ptrdiff_t stride = in_place ? (ascends(pair) ? pairs : -pairs) : 1;
      Pair state{};
      KIRAC_UNROLL_BY_4
      for (int k = 0; k < ls; ++k) {
        state = add_multiple(state, steps[k].close, whole(slices[k * stride]));
      }
      KIRAC_UNROLL_BY_4
      for (int k = 0; k < ls; ++k) {
        const Pair in = whole(slices[k * stride]);
        const SweepStep<C> step = steps[k];
        slices[k * stride] = add_multiple(multiple(step.direct, in), step.mix, state);
        state = add_multiple(multiple(step.feed, in), step.carry, state);
      }
    });
    block.barrier();
  }

private:
  static constexpr int pairs = 6;

  /// A GPU's streams would push the coefficients out of its cache between two uses. Double precision has no scratch to
  /// spare at the largest Ls.
  static constexpr bool stages_steps = on_gpu && !std::same_as<P, Double>;

  /// With several lanes, scratch holds whole spinors, which the kernel works on where they are. With one, it holds a
  /// row for each site and pair, with the slices in the order of the sweep.
  static constexpr bool in_place = lanes > 1;

  /// An odd length keeps the rows of neighbouring threads in different banks of a GPU's scratch.
  KIRAC_INLINE static int row_length(int ls) { return on_gpu ? ls | 1 : ls; }

  /// The two chiralities sweep in opposite directions.
  KIRAC_INLINE bool ascends(int pair) const { return (pair < pairs / 2) == upper_ascends_; }

  /// Where a sweep starts.
  KIRAC_INLINE Pair* row(const Scratch& scratch, const Block& block, int site, int pair) const {
    if constexpr (in_place) {
      return scratch.pairs + (site * block.inner() + (ascends(pair) ? 0 : block.inner() - 1)) * pairs + pair;
    } else {
      return scratch.pairs + (pair * block.capacity() + site) * row_length(block.inner());
    }
  }

  KIRAC_INLINE Pair& slot(const Scratch& scratch, const Block& block, const Item& item, int pair) const {
    return row(scratch, block, item.site, pair)[ascends(pair) ? item.inner : block.inner() - 1 - item.inner];
  }

  KIRAC_INLINE SpinorPack<Real> get(const Item& item, const Block& block, const Scratch& scratch) const {
    SpinorPack<Real> spinor;
    KIRAC_UNROLL
    for (int pair = 0; pair < pairs; ++pair) {
      const Pair result = whole(slot(scratch, block, item, pair));
      spinor[2 * pair] = result.first;
      spinor[2 * pair + 1] = result.second;
    }
    return spinor;
  }

  KIRAC_INLINE static Pair multiple(const C& coefficient, const Pair& x) {
    const auto a = broadcast<Real>(coefficient);
    return {a * x.first, a * x.second};
  }

  KIRAC_INLINE static Pair add_multiple(const Pair& sum, const C& coefficient, const Pair& x) {
    const auto a = broadcast<Real>(coefficient);
    return {add_product(sum.first, a, x.first), add_product(sum.second, a, x.second)};
  }

  const SweepStep<C>* steps_;
  bool upper_ascends_;
};

} // namespace kirac
