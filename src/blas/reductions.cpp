#include <kirac/blas/blas.hpp>

#include "blas/functors.hpp"
#include "blas/run.hpp"
#include "core/instantiate.hpp"

namespace kirac {
namespace {

template <class Functor, Precision P>
Cost cost_of() {
  int passes = 0;
  for (const Stream stream : Functor::streams) {
    passes += stream == Stream::update ? 2 : 1;
  }
  return {12 * Functor::flops, passes * SpinorField<P>::bytes_per_vector};
}

} // namespace

template <Precision X>
double norm2(const SpinorField<X>& x) {
  return run(Norm2{}, x)[0];
}

template <Precision X>
std::vector<double> column_norm2(const SpinorField<X>& x) {
  if (x.shape().columns == 1) {
    return {norm2(x)};
  }
  const auto results =
      detail::allocate<Kokkos::View<double*>>(x.lattice().communicator(), "kirac::column_norms", x.shape().columns);
  ColumnSums sums;
  run(Reduction{sums, KeepSums<1>{reinterpret_cast<Sums<1>*>(results.data())}}, Norm2{}, x);
  return detail::download(results);
}

template <Precision X, Precision Y>
std::complex<double> dot(const SpinorField<X>& x, const SpinorField<Y>& y) {
  const Sums<2> sums = run(Dot{}, x, y);
  return {sums[0], sums[1]};
}

template <Precision X, Precision Y>
CgNorm axpy_cg_norm(double a, const SpinorField<X>& x, const SpinorField<Y>& y) {
  require_finite("the coefficient a", a);
  const Sums<2> sums = run(AxpyCgNorm{a}, x, y);
  return {sums[0], sums[1]};
}

template <Precision P>
Cost cost(BlasOperation operation) {
  const std::array costs{cost_of<Copy, P>(), cost_of<Axpby, P>(), cost_of<Norm2, P>(), cost_of<Dot, P>(),
                         cost_of<AxpyCgNorm, P>()};
  return costs.at(static_cast<std::size_t>(operation));
}

#define KIRAC_INSTANTIATE(X)                                                                                           \
  template double norm2(const SpinorField<X>&);                                                                        \
  template std::vector<double> column_norm2(const SpinorField<X>&);                                                    \
  template Cost cost<X>(BlasOperation);
KIRAC_FOR_EACH_PRECISION(KIRAC_INSTANTIATE)

#define KIRAC_INSTANTIATE_PAIR(X, Y)                                                                                   \
  template std::complex<double> dot(const SpinorField<X>&, const SpinorField<Y>&);                                     \
  template CgNorm axpy_cg_norm(double, const SpinorField<X>&, const SpinorField<Y>&);
KIRAC_FOR_EACH_PRECISION_PAIR(KIRAC_INSTANTIATE_PAIR)

} // namespace kirac
