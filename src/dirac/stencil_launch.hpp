#pragma once

// Picks the instance of the stencil kernel that computes a stencil, and launches it with a fused functor as its sink.

#include "blas/run.hpp"
#include "dirac/stencil_kernel.hpp"

namespace kirac {

/// Stands in for the `Reduction` of a functor that has no sums.
struct NoReduction {};

template <Precision P>
Placement placement_of(const Stencil<P>& stencil) {
  if (!stencil.main.term.is_number()) {
    return Placement::source;
  }
  return stencil.matrix_term().is_number() ? Placement::nothing : Placement::addend;
}

/// The registers for a GPU thread that ran fastest on an H100: the fewest at which the kernel hardly spills.
template <Precision P, class Source, class Term, class Sink>
constexpr int register_cap() {
  constexpr int streams = Sink::bytes / SpinorField<P>::bytes_per_vector;
  constexpr bool holds_links = Source::hops && !Source::staged;
  if (std::same_as<P, Double>) {
    return 168;
  }
  if (streams >= 8 || requires { Term::keeps_its_input; } || (holds_links && !is_fixed_point<P>)) {
    return 128;
  }
  return streams >= 5 || holds_links ? 96 : 80;
}

/// The team size that leaves few of a multiprocessor's registers unused.
template <Precision P, class Source, class Term, class Sink>
constexpr int most_threads() {
  if (Source::hops && !Source::staged) {
    return 128;
  }
  return register_cap<P, Source, Term, Sink>() == 128 ? 96 : max_team_size;
}

template <class Source, class Term, class Sink, Precision P>
BlockNeeds needs_of(const Stencil<P>& stencil) {
  const int inner = stencil.main.field.shape().inner();
  const LocalTerm<P>& term = stencil.matrix_term();
  const int matrices = (directions * 12 + (term.clover() != nullptr ? 72 : 0)) * sizeof(typename P::Word);
  const int vectors = (SpinorField<P>::bytes_per_vector * (stencil.addend ? 2 : 1) + Sink::bytes) * inner;
  return {.scratch_per_pack = Source::scratch_per_pack + Term::scratch_per_pack(term, inner) +
                              Tally<Sink::sums>::scratch_per_pack(inner),
          .scratch_per_block = Term::scratch_per_block(inner),
          .traffic_per_pack = Source::hops ? (matrices + vectors) * lanes : 0,
          .most_threads = most_threads<P, Source, Term, Sink>()};
}

template <class Source, class Term, Precision P, class Reduce, class Functor, Precision... Q>
void launch_stencil(const Stencil<P>& stencil, const Reduce& reduction, const Functor& functor,
                    const SpinorField<Q>&... fields) {
  const Shape shape = stencil.main.shape();
  using Sink = decltype(fuse(functor, shape, Parity::even, fields...));
  const BlockNeeds needs = needs_of<Source, Term, Sink>(stencil);
  const bool has_halos = Source::hops && shape.lattice.ranks().has_halos();
  const BlockPlan interior(shape, needs, has_halos ? Region::interior : Region::all);
  const auto boundary = has_halos ? std::optional(BlockPlan(shape, needs, Region::boundary)) : std::nullopt;
  static const std::string label = join("kirac::", Source::hops ? "hop" : "local", Term::mixes_slices ? "+fifth+" : "+",
                                        Functor::name, '<', P::name, '>');

  const auto launch = [&](Parity parity, const Partials<Sink::sums>& partials) {
    const auto addend = stencil.addend ? FieldSource<P>(*stencil.addend, parity) : FieldSource<P>();
    const auto launch_on = [&]<class From>(const BlockPlan& plan, const From& source,
                                           const Partials<Sink::sums>& sums) {
      plan.launch<register_cap<P, Source, Term, Sink>()>(
          label,
          StencilKernel<P, From, Term, Sink>{plan, source, addend, Term(stencil.matrix_term(), parity),
                                             placement_of(stencil), fuse(functor, shape, parity, fields...), sums});
    };
    const auto launch_interior = [&] { launch_on(interior, Source(stencil.main, parity, Region::interior), partials); };
    if (boundary) {
      pack_halo(stencil.main, parity);
      shape.lattice.halo().mailbox().exchange(launch_interior);
      launch_on(*boundary, typename Source::AtBoundary(stencil.main, parity, Region::boundary),
                partials.after(interior.blocks()));
    } else {
      launch_interior();
    }
  };
  if constexpr (Sink::sums == 0) {
    for (const Parity parity : shape.parities()) {
      launch(parity, {});
    }
  } else {
    reduction.sums.template reduce<Sink::sums>(shape, interior.blocks() + (boundary ? boundary->blocks() : 0), launch,
                                               reduction.step);
  }
}

/// For a stencil with a fifth-dimension term.
template <class Source, Precision P, class... Sink>
void launch_with_sweep(const Stencil<P>& stencil, const Sink&... sink) {
  using Real = typename P::Real;
  if (stencil.matrix_term().fifth()->is_complex()) {
    launch_stencil<Source, FifthSweep<P, Complex<Real>>>(stencil, sink...);
  } else {
    launch_stencil<Source, FifthSweep<P, Real>>(stencil, sink...);
  }
}

/// Calls `launch(staged)` with whether a team should decode links and clover terms once for all its threads. That pays
/// when enough of them share a site to keep the team busy meanwhile.
template <Precision P, class Launch>
void choose_staging(const Stencil<P>& stencil, const Launch& launch) {
  if (!on_gpu || stencil.main.field.shape().inner() >= 4) {
    launch(std::true_type{});
  } else if constexpr (on_gpu) {
    launch(std::false_type{});
  }
}

/// For a stencil that hops and has no fifth-dimension term.
template <Precision P, class... Sink>
void launch_4d_hop(const Stencil<P>& stencil, const Sink&... sink) {
  choose_staging(stencil, [&]<bool Staged>(std::bool_constant<Staged>) {
    launch_stencil<HopSource<P, Staged>, CloverMultiply<P, Staged>>(stencil, sink...);
  });
}

/// Hands the result of a one-kernel stencil that hops to the functor, as its first stream.
template <Precision P, class... Sink>
void launch_hop(const Stencil<P>& stencil, const Sink&... sink) {
  if (stencil.matrix_term().fifth() != nullptr) {
    launch_with_sweep<HopSource<P, true>>(stencil, sink...);
  } else {
    launch_4d_hop(stencil, sink...);
  }
}

} // namespace kirac
