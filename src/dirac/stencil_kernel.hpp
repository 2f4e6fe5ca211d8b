#pragma once

// The stencil kernel: sink(source + addend), with a local term on one of the two. It is the same body for every
// action, precision and back end.
//
// The source is the hop or a field itself. It states its `scratch_per_pack`, may `stage` data there for the whole
// block, and then does `add_to` for each item.

#include "blas/column_sums.hpp"
#include "dirac/clover_multiply.hpp"
#include "dirac/field_source.hpp"
#include "dirac/fifth_sweep.hpp"
#include "dirac/hop_source.hpp"

namespace kirac {

/// What the local term multiplies.
enum class Placement : std::uint8_t { nothing, source, addend };

template <Precision P, class Source, class Term, class Sink>
struct StencilKernel {
  using Spinor = SpinorPack<typename P::Real>;

  BlockPlan plan;
  Source source;
  FieldSource<P> addend;
  Term term;
  Placement placement;
  Sink sink;
  Partials<Sink::sums> partials;

  KIRAC_FLATTEN void operator()(const Team& team) const {
    Block block(team, plan);
    if (block.empty()) {
      return;
    }
    const auto links = source.stage(block);
    const auto local = term.stage(block);
    const Tally<Sink::sums> tally(block);
    const auto add_source = [&](Spinor& sum, const Item& item) {
      const Item later = block.later(item);
      Lookahead ahead;
      sink.look_ahead(ahead, later.index, later.inner);
      addend.look_ahead(ahead, later.index);
      if constexpr (!Term::mixes_slices) {
        term.look_ahead(ahead, later, block);
      }
      source.add_to(sum, placement != Placement::addend, item, block, links, ahead);
    };
    const auto finish = [&](Spinor& sum, const Item& item, bool with_addend) {
      if (with_addend && addend) {
        addend.add_to(sum, false, item);
      }
      tally.add(item, sink(item.index, item.inner, sum));
    };
    if constexpr (Term::mixes_slices) {
      with_sweep(block, local, add_source, finish);
    } else {
      with_site_term(block, local, add_source, finish);
    }
    tally.finish(block, partials);
  }

  template <class Local, class AddSource, class Finish>
  KIRAC_INLINE void with_site_term(const Block& block, Local local, const AddSource& add_source,
                                   const Finish& finish) const {
    if constexpr (Source::staged || Term::staged) {
      block.barrier();
    }
    block.for_each_item([&](const Item& item) {
      Spinor sum;
      make_blank(sum);
      if (placement == Placement::addend) {
        addend.add_to(sum, true, item);
        term.multiply(sum, item, block, local);
      }
      add_source(sum, item);
      if (placement == Placement::source) {
        term.multiply(sum, item, block, local);
      }
      finish(sum, item, placement != Placement::addend);
    });
  }

  template <class Local, class AddSource, class Finish>
  KIRAC_INLINE void with_sweep(const Block& block, Local local, const AddSource& add_source,
                               const Finish& finish) const {
    const bool sweep_first = placement == Placement::addend;
    if (sweep_first) {
      block.for_each_item([&](const Item& item) {
        auto&& sum = term.open(item, block, local, false);
        addend.add_to(sum, true, item);
        term.put(sum, item, block, local);
      });
      term.sweep(block, local);
    } else if (Source::staged) {
      block.barrier();
    }
    block.for_each_item([&](const Item& item) {
      auto&& sum = term.open(item, block, local, sweep_first);
      add_source(sum, item);
      if (sweep_first) {
        finish(sum, item, false);
      } else {
        term.put(sum, item, block, local);
      }
    });
    if (!sweep_first) {
      term.sweep(block, local);
      block.for_each_item([&](const Item& item) {
        auto&& sum = term.open(item, block, local, true);
        finish(sum, item, true);
      });
    }
  }
};

} // namespace kirac
