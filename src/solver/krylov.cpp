#include <kirac/solver/krylov.hpp>

#include "core/instantiate.hpp"
#include "solver/reliable_updates.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>

namespace kirac {

template <Precision P>
SolveReport krylov_solve(const OperatorRef<Double>& outer, const OperatorRef<P>& inner, const SpinorField<Double>& x,
                         const SpinorField<Double>& b, const SolveOptions& options) {
  const Kokkos::Profiling::ScopedRegion region("kirac::krylov_solve");
  outer.shape().lattice.communicator().together([&] {
    require_shape("the source", b.shape(), outer.shape());
    require_shape("the inner operator", inner.shape(), outer.shape());
  });
  Course course(x, b, options);
  const Method method = options.method.value_or(Method::cg);
  ReliableUpdates(outer, make_recurrence(method, inner), std::identity{}).solve(x, b, course, options.use_guess);
  return course.conclude(method, P::width);
}

#define KIRAC_INSTANTIATE(P)                                                                                           \
  template SolveReport krylov_solve(const OperatorRef<Double>&, const OperatorRef<P>&, const SpinorField<Double>&,     \
                                    const SpinorField<Double>&, const SolveOptions&);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

} // namespace kirac
