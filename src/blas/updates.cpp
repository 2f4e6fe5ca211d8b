#include <kirac/blas/blas.hpp>

#include "blas/functors.hpp"
#include "blas/run.hpp"
#include "core/instantiate.hpp"

namespace kirac {

template <Precision X, Precision Y>
void copy(const SpinorField<X>& x, const SpinorField<Y>& y) {
  run(Copy{}, x, y);
}

template <Precision X, Precision Y>
void axpby(std::complex<double> a, const SpinorField<X>& x, std::complex<double> b, const SpinorField<Y>& y) {
  require_finite("the coefficient of x", a);
  require_finite("the coefficient of y", b);
  run(Axpby{{a.real(), a.imag()}, {b.real(), b.imag()}}, x, y);
}

#define KIRAC_INSTANTIATE(X, Y)                                                                                        \
  template void copy(const SpinorField<X>&, const SpinorField<Y>&);                                                    \
  template void axpby(std::complex<double>, const SpinorField<X>&, std::complex<double>, const SpinorField<Y>&);
KIRAC_FOR_EACH_PRECISION_PAIR(KIRAC_INSTANTIATE)

} // namespace kirac
