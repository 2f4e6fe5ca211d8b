#include <kirac/dirac/stencil.hpp>

#include "blas/functors.hpp"
#include "core/instantiate.hpp"
#include "dirac/stencil_launch.hpp"
#include "dirac/twisted_multiply.hpp"

namespace kirac {
namespace {

template <Precision P>
void check(const SpinorField<P>& out, const Product<P>& product) {
  const Shape shape = product.shape();
  require_shape("the output", out.shape(), shape);
  const auto check_lattice = [&](const char* name, const Lattice& lattice) {
    require(lattice == shape.lattice, "the ", name, " lattice is ", lattice, ", but the field's is ", shape.lattice);
  };
  require_finite("a factor of a stencil", product.term.factor());
  if (product.hop) {
    product.hop->check();
    check_lattice("links'", product.hop->links.lattice());
    require(!out.overlaps(product.field), "the input and the output of a hop must not share memory");
  }
  if (const auto* clover = product.term.clover()) {
    check_lattice("clover term's", clover->lattice());
  }
  if (const auto* twisted = product.term.twisted()) {
    require_finite("the twist", twisted->twist);
    for (const auto& clover : std::array{twisted->clover, twisted->scale}) {
      check_lattice("clover term's", clover ? clover->lattice() : shape.lattice);
    }
  }
  if (const auto* fifth = product.term.fifth()) {
    require(fifth->ls() == shape.ls, "the fifth-dimension term has Ls ", fifth->ls(), ", but the field has ", shape.ls);
  }
}

template <Precision P>
void launch(const SpinorField<P>& out, const Stencil<P>& stencil) {
  if (stencil.matrix_term().twisted() != nullptr) {
    launch_twisted(out, stencil);
  } else if (stencil.main.hop) {
    launch_hop(stencil, NoReduction{}, Copy{}, out);
  } else if (stencil.matrix_term().fifth() != nullptr) {
    launch_with_sweep<FieldSource<P>>(stencil, NoReduction{}, Copy{}, out);
  } else {
    choose_staging(stencil, [&]<bool Staged>(std::bool_constant<Staged>) {
      launch_stencil<FieldSource<P>, CloverMultiply<P, Staged>>(stencil, NoReduction{}, Copy{}, out);
    });
  }
}

} // namespace

template <Precision P>
void evaluate(const SpinorField<P>& out, const std::type_identity_t<Stencil<P>>& stencil) {
  check(out, stencil.main);
  if (stencil.addend) {
    check(out, *stencil.addend);
  }
  if (stencil.is_one_kernel()) {
    launch(out, stencil);
    return;
  }
  // The first kernel writes to `out`, so the second must not need what was there.
  const bool main_first = out.overlaps(stencil.main.field);
  const SpinorField<P> part = main_first && out.overlaps(stencil.addend->field) ? SpinorField<P>(out.shape()) : out;
  launch<P>(part, main_first ? stencil.main : *stencil.addend);
  launch<P>(out, part + (main_first ? *stencil.addend : stencil.main));
}

#define KIRAC_INSTANTIATE(P) template void evaluate<P>(const SpinorField<P>&, const Stencil<P>&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
