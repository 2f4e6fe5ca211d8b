#pragma once

// Picks the instance of the stencil kernel that computes a stencil, and launches it with a fused functor as its sink.

#include "blas/run.hpp"
#include "dirac/stencil_kernel.hpp"

namespace kirac {

/// Stands in for the `Reduction` of a functor that has no sums.
struct NoReduction {};

/// The term of a stencil that is not just a number, if there is one.
template <Precision P>
const LocalTerm<P>& matrix_term(const Stencil<P>& stencil) {
  return stencil.addend && !stencil.addend->term.is_number() ? stencil.addend->term : stencil.main.term;
}

template <class Source, class Term, Precision P, class Reduce, class Functor, Precision... Q>
void launch_stencil(const Stencil<P>& stencil, const Reduce& reduction, const Functor& functor,
                    const SpinorField<Q>&... fields) {
  using Sink = decltype(fuse(functor, stencil.main.shape(), Parity::even, fields...));
  constexpr int sums = Functor::sums;
  constexpr bool wide = std::same_as<P, Double>;

  const Shape shape = stencil.main.shape();
  const LocalTerm<P>& term = matrix_term(stencil);
  const Placement placement = term.is_number()              ? Placement::nothing
                              : &term == &stencil.main.term ? Placement::source
                                                            : Placement::addend;
  const int scratch = Source::scratch_per_pack + Term::scratch_per_pack(term, shape.inner()) +
                      Tally<sums>::scratch_per_pack(shape.inner());
  const int traffic = (SpinorField<P>::bytes_per_vector * (stencil.addend ? 2 : 1) + Sink::bytes) * lanes;
  const BlockPlan plan(shape, {.scratch_per_pack = scratch, .traffic_per_item = Source::hops ? traffic : 0});
  static const std::string label = join("kirac::", Source::hops ? "hop" : "local", Term::mixes_slices ? "+fifth+" : "+",
                                        Functor::name, '<', P::name, '>');

  const auto launch = [&](Parity parity, const Partials<sums>& partials) {
    const StencilKernel<P, Source, Term, Sink> kernel{plan,
                                                      Source(stencil.main, parity),
                                                      stencil.addend ? FieldSource<P>(*stencil.addend, parity)
                                                                     : FieldSource<P>(),
                                                      Term(term, parity),
                                                      placement,
                                                      fuse(functor, shape, parity, fields...),
                                                      partials,
                                                      xp("XP_PRE", 1) != 0};
    if constexpr (!on_gpu || wide) {
      plan.launch<168>(label, kernel);
    } else if constexpr (!Source::hops) {
      plan.launch<80>(label, kernel);
    } else if constexpr (std::same_as<Term, FifthSweep<P, Complex<float>>>) {
      plan.launch<128>(label, kernel);
    } else {
      const int r = xp("XP_REG", 96);
      r == 96    ? plan.launch<96>(label, kernel)
      : r == 128 ? plan.launch<128>(label, kernel)
                 : plan.launch<80>(label, kernel);
    }
  };
  if constexpr (sums == 0) {
    for (const Parity parity : shape.parities()) {
      launch(parity, {});
    }
  } else {
    reduction.sums.template reduce<sums>(shape, plan.blocks(), launch, reduction.step);
  }
}

/// For a stencil with a fifth-dimension term.
template <class Source, Precision P, class... Sink>
void launch_with_sweep(const Stencil<P>& stencil, const Sink&... sink) {
  using Real = typename P::Real;
  if (matrix_term(stencil).fifth()->is_complex()) {
    launch_stencil<Source, FifthSweep<P, Complex<Real>>>(stencil, sink...);
  } else {
    launch_stencil<Source, FifthSweep<P, Real>>(stencil, sink...);
  }
}

/// For a stencil that hops and has no fifth-dimension term.
template <Precision P, class... Sink>
void launch_4d_hop(const Stencil<P>& stencil, const Sink&... sink) {
  // Staging pays once enough threads share a link to keep a team busy while it decodes them.
  if (!on_gpu || stencil.main.field.shape().inner() >= 4) {
    launch_stencil<HopSource<P, true>, CloverMultiply<P, true>>(stencil, sink...);
  } else if constexpr (on_gpu) {
    launch_stencil<HopSource<P, false>, CloverMultiply<P, false>>(stencil, sink...);
  }
}

/// Hands the result of a one-kernel stencil that hops to the functor, as its first stream.
template <Precision P, class... Sink>
void launch_hop(const Stencil<P>& stencil, const Sink&... sink) {
  if (matrix_term(stencil).fifth() != nullptr) {
    launch_with_sweep<HopSource<P, true>>(stencil, sink...);
  } else {
    launch_4d_hop(stencil, sink...);
  }
}

} // namespace kirac
