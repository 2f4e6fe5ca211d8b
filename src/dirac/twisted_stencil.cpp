#include "blas/functors.hpp"
#include "core/instantiate.hpp"
#include "dirac/stencil_launch.hpp"
#include "dirac/twisted_multiply.hpp"

namespace kirac {

template <Precision P>
void launch_twisted(const SpinorField<P>& out, const Stencil<P>& stencil) {
  choose_staging(stencil, [&]<bool Staged>(std::bool_constant<Staged>) {
    if (stencil.main.hop) {
      launch_stencil<HopSource<P, Staged>, TwistedMultiply<P, Staged>>(stencil, NoReduction{}, Copy{}, out);
    } else {
      launch_stencil<FieldSource<P>, TwistedMultiply<P, Staged>>(stencil, NoReduction{}, Copy{}, out);
    }
  });
}

#define KIRAC_INSTANTIATE(P) template void launch_twisted(const SpinorField<P>&, const Stencil<P>&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
